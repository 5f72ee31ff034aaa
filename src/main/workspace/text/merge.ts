import type { Hunk, TextDocument } from '../../api/text'
import { applyReplacements, type Replacement } from './edit'
import { hunksOf, splitLines, startsOf } from './lines'

/** Two insertions at one point collide too, since nothing says which comes first. */
const collide = (a: Hunk, b: Hunk): boolean =>
  (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end)

/**
 * Makes the change from `base` to `ours` in `theirs`, whose other bytes stay. Undefined if both changed the same
 * lines differently; changes to neighbouring lines are no conflict.
 */
export function merge(base: string, ours: string, theirs: TextDocument): TextDocument | undefined {
  const [baseLines, ourLines, theirLines] = [splitLines(base), splitLines(ours), splitLines(theirs.text)]
  const theirHunks = hunksOf(baseLines, theirLines)
  const starts = startsOf(theirLines)
  const replacements: Replacement[] = []

  for (const hunk of hunksOf(baseLines, ourLines)) {
    const text = ourLines.slice(hunk.newStart, hunk.newEnd).join('')
    const rival = theirHunks.find((other) => collide(hunk, other))
    if (rival) {
      const sameLines = rival.start === hunk.start && rival.end === hunk.end
      if (sameLines && theirLines.slice(rival.newStart, rival.newEnd).join('') === text) continue
      return undefined
    }
    const last = theirHunks.findLast((other) => other.end <= hunk.start)
    const shift = last ? last.newEnd - last.end : 0
    const [start = 0, end = 0] = [starts[hunk.start + shift], starts[hunk.end + shift]]
    // One side dropped the final newline and the other added lines after it: they would run together.
    const joinsBefore = start > 0 && theirs.text[start - 1] !== '\n'
    const joinsAfter = text !== '' && !text.endsWith('\n') && end < theirs.text.length
    if (joinsBefore || joinsAfter) return undefined
    replacements.push({ start, end, text })
  }
  return applyReplacements(theirs, replacements)
}
