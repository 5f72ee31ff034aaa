// How much a turn has changed, net. It comes from the journal, so commands and sub-agents count like edits.
import { basename } from 'node:path'
import type { ChangeSize, TurnChange } from '@shared/conversation'
import type { FileDiff, PathState } from '@shared/views'
import { findConversation, findTurn } from '../store/conversations'
import { settingsFor } from '../workspace/grants'
import { showPath } from '../workspace/paths'
import type { Storage } from '../workspace/storage'
import type { CommandStep } from './checkpoint/compare'
import { describeChanges, isFolderOnly } from './describe'
import { netChanges } from '../workspace/write/merge'
import type { OnProgress } from '../workspace/write/progress'
import { gitFolderAround } from './undo/repositories'
import { movesOfTurn, rowsOf, stepsOf } from './undo/turns'

const MOST_NAMES = 12

interface Folder {
  root: string
  /** That of the project, whose settings hold in its drafts too. */
  projectRoot?: string
}

/** A repository's own data is left out. */
async function netFilesOf(
  storage: Storage,
  { root, projectRoot }: Folder,
  steps: CommandStep[],
  onProgress?: OnProgress,
) {
  const { blobs } = storage
  const { encoding } = settingsFor(storage, projectRoot).settings
  const own = steps.filter(({ path }) => gitFolderAround(path) === undefined)
  const changes = await netChanges(blobs, own, encoding)
  // Each build removes the last one's bundles, whose names hold a hash. They count only where nothing else has changed.
  const output = new Set(own.filter((step) => step.isBuildOutput).map(({ path }) => path))
  const work = changes.filter(({ path }) => !output.has(path))
  const diffs = await describeChanges({ root, blobs, encoding }, work.length > 0 ? work : changes, onProgress)
  // A folder counts only where it is all that has changed.
  const files = diffs.every(isFolderOnly) ? diffs : diffs.filter((diff) => !isFolderOnly(diff))
  return { files, hasGitData: own.length < steps.length }
}

function sizeOf({ blobs }: Storage, files: FileDiff[]): ChangeSize {
  const isLost = (state: PathState): boolean =>
    state.kind === 'file' && !state.unread && blobs.sizeOf(state.hash) === undefined
  if (files.some(({ before, after }) => isLost(before) || isLost(after))) return { files: files.length }
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
  return { files: files.length, lines: { added: total('added'), removed: total('removed') } }
}

/** What the steps, which were written in the project's own folder, come to together. */
export const sizeOfSteps = async (
  storage: Storage,
  root: string,
  steps: CommandStep[],
  onProgress: OnProgress,
): Promise<ChangeSize> =>
  sizeOf(storage, (await netFilesOf(storage, { root, projectRoot: root }, steps, onProgress)).files)

/** The paths that the turn's undos have taken back, and no redo has brought back. Each may have left files out. */
function undonePaths({ db }: Storage, root: string, turn: number): Set<string> {
  const paths = new Set<string>()
  for (const move of movesOfTurn(db, turn))
    for (const { path } of stepsOf(db, move)) paths[move.direction === 'undo' ? 'add' : 'delete'](showPath(root, path))
  return paths
}

/** Files that share a name, such as `index.ts`, keep their paths. */
const shortNames = (paths: string[]): string[] =>
  paths.map((path) =>
    paths.some((other) => other !== path && basename(other) === basename(path)) ? path : basename(path),
  )

export async function changeOfTurn(storage: Storage, turn: number): Promise<TurnChange> {
  const { db } = storage
  const { root = '', conversationId = '' } = findTurn(db, turn) ?? {}
  const rows = rowsOf(db, [turn]).filter(({ owner }) => owner === null)
  const folder = { root, projectRoot: findConversation(db, conversationId)?.root }
  const { files, hasGitData } = await netFilesOf(
    storage,
    folder,
    rows.flatMap(({ steps }) => steps),
  )
  const isUncovered = rows.some((row) => row.isUncovered)
  const undone = undonePaths(storage, root, turn)
  return {
    ...sizeOf(storage, files),
    names: shortNames(files.slice(0, MOST_NAMES).map(({ path }) => path)),
    undoneFiles: files.filter(({ path }) => undone.has(path)).length,
    isInDraft: root !== folder.projectRoot || undefined,
    beyond: isUncovered ? 'uncovered' : hasGitData ? 'repository' : undefined,
  }
}
