import type { Change, ChangeSet } from '../../api/files'
import { netChanges } from '../review/net'
import type { Blobs } from '../../workspace/write/blobs'
import { isOpaque } from '../../workspace/write/opaque'
import { sameContent } from '../../workspace/write/state'

/** The stretches of `found` that `commits` to the same path do not explain. */
function gapsOf(found: Change, commits: Change[]): Change[] {
  // The journal is read generously: its first steps may have landed before the first scan, its last after the second.
  const rest = commits.slice(commits.findLastIndex(({ after }) => sameContent(after, found.before)) + 1)
  const late = rest.findIndex(({ before }) => sameContent(before, found.after))
  const between = late < 0 ? rest : rest.slice(0, late)
  const starts = [found.before, ...between.map(({ after }) => after)]
  const ends = [...between.map(({ before }) => before), found.after]
  return starts.map((before, index) => ({ path: found.path, before, after: ends[index] ?? before }))
}

/** What a scan found after a command, less what was journalled while it ran. */
export async function withoutCommits(
  blobs: Blobs,
  found: ChangeSet,
  commits: Change[],
  encoding: string,
): Promise<ChangeSet> {
  const byPath = Map.groupBy(
    commits.filter((commit) => !isOpaque(commit)),
    ({ path }) => path,
  )
  const own: ChangeSet = []
  for (const change of found) {
    const others = isOpaque(change) ? undefined : byPath.get(change.path)
    own.push(...(others ? await netChanges(blobs, gapsOf(change, others), encoding) : [change]))
  }
  return own
}
