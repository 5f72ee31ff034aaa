// Recognises a file under another name by its bytes.
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'

/** Undefined for an empty file, whose bytes say nothing of where it came from. */
export const tellingHash = (state: PathState): string | undefined =>
  state.kind === 'file' && state.size > 0 ? state.hash : undefined

/** The path that each new file of a commit came from, where its bytes say so. */
export function sourcesOf(steps: Change[]): Map<string, Change> {
  const removals = steps.filter(({ before, after }) => before.kind === 'file' && after.kind === 'absent')
  const byPath = new Map(removals.map((step) => [step.path, step]))
  const byHash = Map.groupBy(removals, ({ before }) => tellingHash(before))
  return new Map(
    steps.flatMap(({ path, before, after, movedFrom = '' }) => {
      const alike = tellingHash(after) ? (byHash.get(tellingHash(after)) ?? []) : []
      const source = byPath.get(movedFrom) ?? (alike.length === 1 ? alike[0] : undefined)
      return source && before.kind === 'absent' ? [[path, source] as const] : []
    }),
  )
}
