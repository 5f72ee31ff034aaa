import type { Tool } from '../../api/tool'
import { memoryCompress } from './compress'
import { memoryForget } from './forget'
import { memoryNote } from './note'
import { memoryRecall } from './recall'
import { memoryWake } from './wake'
import { memoryZoom } from './zoom'

export const memoryTools: Tool[] = [memoryNote, memoryRecall, memoryWake, memoryForget, memoryZoom, memoryCompress]
