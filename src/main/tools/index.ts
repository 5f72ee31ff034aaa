import type { Tool } from '../api/tool'
import { applyDiff } from './apply-diff'
import { askUser } from './ask-user'
import { commandSession } from './command-session'
import { deleteCode } from './delete-code'
import { documentTools } from './documents'
import { executeCommand } from './execute-command'
import { findFiles } from './find-files'
import { historyTools } from './history'
import { insertCode } from './insert-code'
import { languageTools } from './language'
import { listFiles } from './list-files'
import { loadTools } from './load-tools'
import { memoryTools } from './memory'
import { movePath } from './move-path'
import { readFile } from './read-file'
import { readSkill } from './read-skill'
import { removeDir } from './remove-dir'
import { removeFile } from './remove-file'
import { searchInFiles } from './search-in-files'
import { subagent } from './subagent'
import { todoUpdate } from './todo-update'
import { writeFile } from './write-file'

const fileTools: Tool[] = [
  readFile,
  listFiles,
  findFiles,
  searchInFiles,
  writeFile,
  applyDiff,
  insertCode,
  deleteCode,
  removeFile,
  removeDir,
  movePath,
]

/** What `outrigger mcp` gives other agents. */
export const servedTools: Tool[] = [...fileTools, ...languageTools, ...memoryTools]

export const coreTools: Tool[] = [
  ...servedTools,
  executeCommand,
  commandSession,
  todoUpdate,
  ...historyTools,
  readSkill,
  askUser,
  subagent,
  loadTools,
  ...documentTools,
]
