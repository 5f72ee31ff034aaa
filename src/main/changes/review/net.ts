import type { Change, ChangeSet } from '../../api/files'
import type { Blobs } from '../../workspace/write/blobs'
import { mergeExactly } from '../../workspace/write/merge'
import { withJournalledOwner } from '../../workspace/write/owners'
import { sameContent, sameState } from '../../workspace/write/state'

/** What a row of commits comes to. What the user saved between two of them counts as having been there before. */
export async function netChanges(blobs: Blobs, commits: Change[], encoding: string): Promise<ChangeSet> {
  const net = new Map<string, Change>()
  for (const { path, before, after, movedFrom } of commits.map(withJournalledOwner)) {
    const earlier = net.get(path)
    let start = earlier?.before ?? before
    if (earlier && !sameContent(earlier.after, before)) {
      // If their save cannot be told from the earlier changes, those are left out rather than theirs put in.
      start = (await mergeExactly(blobs, { before: earlier.after, after: before }, earlier.before, encoding)) ?? before
    }
    net.set(path, {
      path,
      before: start,
      after,
      movedFrom: movedFrom === undefined ? earlier?.movedFrom : (net.get(movedFrom)?.movedFrom ?? movedFrom),
    })
  }
  return [...net.values()].filter(({ before, after }) => !sameState(before, after))
}
