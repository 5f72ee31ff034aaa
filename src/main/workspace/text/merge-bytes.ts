// The merge for taking changes back: every line of the result has the bytes that it had in the version it comes from.
import type { TextDocument } from '../../api/text'
import { byteLinesOf, isConverted, joinBytes, keysOf, mixesFormats, type ByteLine } from './byte-lines'
import { hunksOf } from './lines'
import { carrier } from './merge'

/**
 * Makes the change from `base` to `ours` in `theirs`. Undefined on a conflict, unless those are skipped, and if the
 * result would mix formats. A conversion collides with every line, so beside one nothing is skipped.
 */
export function mergeBytes(
  documents: Record<'base' | 'ours' | 'theirs', TextDocument>,
  { skipsConflicts = false } = {},
): Buffer | undefined {
  const base = byteLinesOf(documents.base)
  const ours = byteLinesOf(documents.ours)
  const theirs = byteLinesOf(documents.theirs)
  if (mixesFormats(base, ours, theirs)) return undefined

  const carry = carrier(keysOf(base), keysOf(ours), keysOf(theirs))
  const maySkip = skipsConflicts && !isConverted(base, ours) && !isConverted(base, theirs)
  const pieces: ByteLine[][] = []
  let position = 0
  for (const hunk of hunksOf(keysOf(base), keysOf(ours))) {
    const place = carry(hunk)
    if (place === 'conflict' && !maySkip) return undefined
    if (typeof place === 'string') continue
    pieces.push(theirs.lines.slice(position, place.start), ours.lines.slice(hunk.newStart, hunk.newEnd))
    position = place.end
  }
  pieces.push(theirs.lines.slice(position))
  // The BOM is merged apart from the first line, so that it stays in front of whatever is put there.
  return joinBytes({ bom: ours.bom.equals(base.bom) ? theirs.bom : ours.bom, lines: pieces.flat(), wide: base.wide })
}
