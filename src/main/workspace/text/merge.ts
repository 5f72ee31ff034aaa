import type { Hunk, TextDocument } from '../../api/text'
import { applyReplacements, type Replacement } from './edit'
import { hunksOf, splitLines, startsOf } from './lines'

/** Two insertions at one point collide too, since nothing says which comes first. */
const collide = (a: Hunk, b: Hunk): boolean =>
  (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end)

/** A pure insertion or removal among equal lines could lie anywhere among them, so it claims them all. */
function reachOf(hunk: Hunk, before: string[], after: string[]): Hunk {
  const isRemoval = hunk.newStart === hunk.newEnd
  if (!isRemoval && hunk.start !== hunk.end) return hunk
  const [lines, start, end] = isRemoval ? [before, hunk.start, hunk.end] : [after, hunk.newStart, hunk.newEnd]
  let [up, down] = [0, 0]
  while (start - up > 0 && lines[start - up - 1] === lines[end - up - 1]) up++
  while (end + down < lines.length && lines[end + down] === lines[start + down]) down++
  return { ...hunk, start: hunk.start - up, end: hunk.end + down }
}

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
    const added = ourLines.slice(hunk.newStart, hunk.newEnd)
    const text = added.join('')
    const reach = reachOf(hunk, baseLines, ourLines)
    // Next to each other, the same new line on both sides is one change made twice.
    const repeats = (other: Hunk): boolean =>
      (other.start === hunk.end || other.end === hunk.start) &&
      theirLines.slice(other.newStart, other.newEnd).some((line) => /\w/.test(line) && added.includes(line))
    const rival = theirHunks.find((other) => collide(hunk, other) || collide(reach, other) || repeats(other))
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
