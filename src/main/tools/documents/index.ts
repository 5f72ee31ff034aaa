import type { Tool } from '../../api/tool'
import { gitDiff } from './git-diff'
import { updateProgress } from './update-progress'
import { writeDesign } from './write-design'
import { writePlan } from './write-plan'
import { writeReview } from './write-review'

export const documentTools: Tool[] = [writeDesign, writePlan, updateProgress, writeReview, gitDiff]
