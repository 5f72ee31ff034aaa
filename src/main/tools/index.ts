import type { Tool } from '../api/tool'
import { applyDiff } from './apply-diff'
import { commandSession } from './command-session'
import { executeCommand } from './execute-command'
import { listFiles } from './list-files'
import { readFile } from './read-file'
import { searchInFiles } from './search-in-files'
import { writeFile } from './write-file'

export const coreTools: Tool[] = [
  readFile,
  listFiles,
  searchInFiles,
  writeFile,
  applyDiff,
  executeCommand,
  commandSession,
]
