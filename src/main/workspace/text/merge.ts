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
  let up = 0
  let down = 0
  while (start - up > 0 && lines[start - up - 1] === lines[end - up - 1]) up++
  while (end + down < lines.length && lines[end + down] === lines[start + down]) down++
  return { ...hunk, start: hunk.start - up, end: hunk.end + down }
}

/**
 * Returns a function that finds the place in `theirLines` for a hunk from `baseLines` to `ourLines`. It is `made` if
 * they have made it too, and a `conflict` if they changed the same lines differently; neighbouring lines are none.
 */
export function carrier(
  baseLines: string[],
  ourLines: string[],
  theirLines: string[],
): (hunk: Hunk) => { start: number; end: number } | 'made' | 'conflict' {
  const theirHunks = hunksOf(baseLines, theirLines)
  const isOpen = (line?: string): boolean => line !== undefined && !line.endsWith('\n')
  return (hunk) => {
    const added = ourLines.slice(hunk.newStart, hunk.newEnd)
    const reach = reachOf(hunk, baseLines, ourLines)
    // Next to each other, the same new line on both sides is one change made twice.
    const repeats = (other: Hunk): boolean =>
      (other.start === hunk.end || other.end === hunk.start) &&
      theirLines.slice(other.newStart, other.newEnd).some((line) => /\w/.test(line) && added.includes(line))
    const rival = theirHunks.find((other) => collide(hunk, other) || collide(reach, other) || repeats(other))
    if (rival) {
      const sameLines = rival.start === hunk.start && rival.end === hunk.end
      return sameLines && theirLines.slice(rival.newStart, rival.newEnd).join('') === added.join('')
        ? 'made'
        : 'conflict'
    }
    const last = theirHunks.findLast((other) => other.end <= hunk.start)
    const shift = last ? last.newEnd - last.end : 0
    const start = hunk.start + shift
    const end = hunk.end + shift
    // One side dropped the final newline and the other added lines after it: they would run together.
    return isOpen(theirLines[start - 1]) || (isOpen(added.at(-1)) && end < theirLines.length)
      ? 'conflict'
      : { start, end }
  }
}

/** Makes the change from `base` to `ours` in `theirs`, whose other bytes stay. Undefined on a conflict, unless those are skipped. */
export function merge(
  base: string,
  ours: string,
  theirs: TextDocument,
  { skipsConflicts = false } = {},
): TextDocument | undefined {
  const baseLines = splitLines(base)
  const ourLines = splitLines(ours)
  const theirLines = splitLines(theirs.text)
  const carry = carrier(baseLines, ourLines, theirLines)
  const starts = startsOf(theirLines)
  const replacements: Replacement[] = []
  for (const hunk of hunksOf(baseLines, ourLines)) {
    const place = carry(hunk)
    if (place === 'conflict' && !skipsConflicts) return undefined
    const text = ourLines.slice(hunk.newStart, hunk.newEnd).join('')
    if (typeof place !== 'string')
      replacements.push({ start: starts[place.start] ?? 0, end: starts[place.end] ?? 0, text })
  }
  return applyReplacements(theirs, replacements)
}
