// Which version of each file the model knows, derived from the results in its conversation.
import type { SeenFile } from '@shared/conversation'

interface KnownVersion {
  hash: string
  encoding?: string
  /** The ranges of lines that the model was shown. */
  ranges: { from: number; to: number }[]
  whole: boolean
}

export type Known = Map<string, KnownVersion>

/** Stands in for the hash of a file whose lines the model can no longer count on. It names no stored version. */
export const UNKNOWN_VERSION = 'unknown'

const NO_FILE = 'absent'

/** Records that the model knows there is no file at `path`: it removed the file itself, or has been told. */
export const absence = (path: string): SeenFile => ({ path, hash: NO_FILE })

function covers(ranges: KnownVersion['ranges'], total: number): boolean {
  let reached = 0
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    if (from <= reached + 1) reached = Math.max(reached, to)
  }
  return reached >= total
}

export function learn(known: Known, seen: SeenFile[] = []): void {
  for (const { path, hash, encoding, lines, editOf, movedFrom } of seen) {
    if (hash === NO_FILE) {
      known.delete(path)
      continue
    }
    const previous = known.get(movedFrom ?? path)
    const ranges = [...(previous?.hash === hash ? previous.ranges : []), ...(lines ? [lines] : [])]
    const wasWhole = previous !== undefined && previous.whole && [hash, editOf].includes(previous.hash)
    known.set(path, {
      hash,
      encoding: encoding ?? (previous?.hash === hash ? previous.encoding : undefined),
      ranges,
      whole: wasWhole || (lines !== undefined && covers(ranges, lines.total)),
    })
  }
}
