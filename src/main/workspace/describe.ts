// A change set as people see it.
import { dirname } from 'node:path'
import type { FileDiff, PathState } from '@shared/views'
import type { ChangeSet } from '../api/files'
import { showPath, upwards } from './paths'
import type { Stage } from './stage'
import { countChanges } from './text/lines'
import { isSwap } from './write/disk'
import { ABSENT, sameContent, storedDocument } from './write/state'

/** Leaves out the folders that only come and go with what is in them. */
export function withoutImpliedFolders(changes: ChangeSet): ChangeSet {
  const parents = new Set(changes.flatMap(({ path }) => upwards(path).slice(1)))
  return changes.filter((change) => !parents.has(change.path) || isSwap(change))
}

export async function describeChanges(
  { root, blobs, encoding }: Pick<Stage, 'root' | 'blobs' | 'encoding'>,
  changes: ChangeSet,
): Promise<FileDiff[]> {
  const textOf = async (state: PathState): Promise<string | undefined> =>
    state.kind === 'file' ? (await storedDocument(blobs, state, encoding))?.text : ''
  const removed = new Map(
    changes.filter(({ after }) => after.kind === 'absent').map(({ path, before }) => [path, before]),
  )
  // A move is one row, at its new place.
  const moves = changes.filter(
    ({ movedFrom = '', before, after }) =>
      removed.has(movedFrom) && before.kind === 'absent' && after.kind !== 'absent',
  )
  const sources = new Map(moves.map(({ path, movedFrom = '' }) => [path, movedFrom]))
  const movedAway = new Set(sources.values())

  const diffs: FileDiff[] = []
  const leaves = new Set(withoutImpliedFolders(changes))
  for (const change of changes) {
    // The outermost removed folder is named too, since it is what the user is asked to give up.
    const isOutermost = removed.has(change.path) && !removed.has(dirname(change.path))
    if (movedAway.has(change.path) || !(leaves.has(change) || isOutermost)) continue
    const source = sources.get(change.path)
    const before = source === undefined ? change.before : (removed.get(source) ?? ABSENT)
    const { after } = change
    const [oldText, newText] = sameContent(before, after) ? [] : await Promise.all([textOf(before), textOf(after)])
    const counts =
      oldText === undefined || newText === undefined ? { added: 0, removed: 0 } : countChanges(oldText, newText)
    diffs.push({
      path: showPath(root, change.path),
      movedFrom: source && showPath(root, source),
      before,
      after,
      ...counts,
    })
  }
  return diffs
}
