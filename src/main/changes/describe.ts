// A change set as people see it.
import { dirname } from 'node:path'
import type { FileDiff, PathState } from '@shared/views'
import type { Change, ChangeSet } from '../api/files'
import { showPath, upwards } from '../workspace/paths'
import type { Stage } from '../workspace/stage'
import { countChanges } from '../workspace/text/lines'
import type { OnProgress } from '../workspace/write/progress'
import { isSwap } from '../workspace/write/disk'
import { sameContent, storedDocument } from '../workspace/write/state'
import { createGeneratedTest } from './generated'

/** Whether there is no content on either side of the change. */
export const isFolderOnly = ({ before, after }: Pick<Change, 'before' | 'after'>): boolean =>
  [before, after].every(({ kind }) => kind === 'folder' || kind === 'absent')

/** Leaves out the folders that only come and go with what is in them. */
export function withoutImpliedFolders(changes: ChangeSet): ChangeSet {
  const parents = new Set(changes.flatMap(({ path }) => upwards(path).slice(1)))
  return changes.filter((change) => !parents.has(change.path) || isSwap(change))
}

/** No change inside implies these: a folder's new mode or owner, or the move of something opaque. */
const standsAlone = ({ before, after }: Change): boolean =>
  (before.kind === 'folder' && after.kind === 'folder') || before.kind === 'opaque' || after.kind === 'opaque'

/** `onProgress` hears how many of the changes are described. */
export async function describeChanges(
  { root, blobs, encoding }: Pick<Stage, 'root' | 'blobs' | 'encoding'>,
  changes: ChangeSet,
  onProgress?: OnProgress,
): Promise<FileDiff[]> {
  async function textOf(state: PathState): Promise<string | undefined> {
    if (state.kind === 'file') return (await storedDocument(blobs, state, encoding))?.text
    return state.kind === 'opaque' ? undefined : ''
  }
  const oldStates = new Map(changes.map(({ path, before }) => [path, before]))
  const removed = new Set(changes.filter(({ after }) => after.kind === 'absent').map(({ path }) => path))
  // A move is one row, at its new place. What is opaque only ever moves, also where it replaces or is replaced.
  const moves = changes.filter(({ movedFrom = '', before, after }) =>
    after.kind === 'opaque'
      ? oldStates.has(movedFrom)
      : removed.has(movedFrom) && before.kind === 'absent' && after.kind !== 'absent',
  )
  const sources = new Map(moves.map(({ path, movedFrom = '' }) => [path, movedFrom]))
  const movedAway = new Set([...sources.values()].filter((path) => removed.has(path)))

  const diffs: FileDiff[] = []
  const isGenerated = createGeneratedTest(root)
  const leaves = new Set(withoutImpliedFolders(changes))
  for (const [index, change] of changes.entries()) {
    await onProgress?.(index, changes.length)
    // The outermost removed folder is named too, since it is what the user is asked to give up.
    const isOutermost = removed.has(change.path) && !removed.has(dirname(change.path))
    if (movedAway.has(change.path) || !(leaves.has(change) || isOutermost || standsAlone(change))) continue
    const source = sources.get(change.path)
    const before = (change.before.kind === 'absent' && oldStates.get(source ?? '')) || change.before
    const { after } = change
    const [oldText, newText] = sameContent(before, after) ? [] : await Promise.all([textOf(before), textOf(after)])
    const counts =
      oldText === undefined || newText === undefined ? { added: 0, removed: 0 } : countChanges(oldText, newText)
    const path = showPath(root, change.path)
    const texts = [before.kind === 'file' && oldText, after.kind === 'file' && newText].filter(
      (text) => typeof text === 'string',
    )
    diffs.push({
      path,
      movedFrom: source && showPath(root, source),
      before,
      after,
      ...counts,
      ...(counts.added + counts.removed > 0 && isGenerated(path, texts) && { generated: true }),
    })
  }
  return diffs
}
