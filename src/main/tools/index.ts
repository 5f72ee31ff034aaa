import type { Tool } from '../api/tool'
import { applyDiff } from './apply-diff'
import { askUser } from './ask-user'
import { commandSession } from './command-session'
import { deleteCode } from './delete-code'
import { gitDiff } from './documents/git-diff'
import { updateProgress } from './documents/update-progress'
import { writeDesign } from './documents/write-design'
import { writePlan } from './documents/write-plan'
import { writeReview } from './documents/write-review'
import { executeCommand } from './execute-command'
import { findFiles } from './find-files'
import { historyRead } from './history/read'
import { historySearch } from './history/search'
import { insertCode } from './insert-code'
import { gotoDefinition } from './language/definition'
import { getDiagnostics } from './language/diagnostics'
import { findReferences } from './language/references'
import { renameSymbol } from './language/rename'
import { getSymbols } from './language/symbols'
import { listFiles } from './list-files'
import { loadTools } from './load-tools'
import { memoryCompress } from './memory/compress'
import { memoryForget } from './memory/forget'
import { memoryNote } from './memory/note'
import { memoryRecall } from './memory/recall'
import { memoryWake } from './memory/wake'
import { memoryZoom } from './memory/zoom'
import { movePath } from './move-path'
import { readFile } from './read-file'
import { readSkill } from './read-skill'
import { removeDir } from './remove-dir'
import { removeFile } from './remove-file'
import { searchInFiles } from './search-in-files'
import { subagent } from './subagent'
import { todoUpdate } from './todo-update'
import { writeFile } from './write-file'

/** The tools that `outrigger mcp` also gives to other agents. */
export const servedTools: Tool[] = [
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
  getSymbols,
  gotoDefinition,
  findReferences,
  getDiagnostics,
  renameSymbol,
  memoryNote,
  memoryRecall,
  memoryWake,
  memoryForget,
  memoryZoom,
  memoryCompress,
]

export const coreTools: Tool[] = [
  ...servedTools,
  executeCommand,
  commandSession,
  todoUpdate,
  historySearch,
  historyRead,
  readSkill,
  askUser,
  subagent,
  loadTools,
  writeDesign,
  writePlan,
  updateProgress,
  writeReview,
  gitDiff,
]
