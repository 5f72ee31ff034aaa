// The hunks of one file under review. They are kept, not derived again, so that a decision stays with its lines.
import type { Choice, Span } from '@shared/review'
import { hunksOf, splitLines } from '../../workspace/text/lines'
import { carrier } from '../../workspace/text/merge'

/** Puts `text` in place of lines `[start, end)` of the file as it is on disk. */
export interface DraftHunk {
  id: number
  start: number
  end: number
  text: string
  choice?: Choice
  edited?: boolean
}

export function hunksBetween(base: string, target: string): DraftHunk[] {
  const lines = splitLines(target)
  return hunksOf(splitLines(base), lines).map(({ start, end, newStart, newEnd }, id) => ({
    id,
    start,
    end,
    text: lines.slice(newStart, newEnd).join(''),
  }))
}

export function withHunks(base: string, hunks: DraftHunk[]): string {
  const lines = splitLines(base)
  const pieces = hunks.map(({ start, text }, index) => lines.slice(hunks[index - 1]?.end ?? 0, start).join('') + text)
  return pieces.join('') + lines.slice(hunks.at(-1)?.end ?? 0).join('')
}

/** Where each hunk lies in the text that has them all. */
export function spansOf(hunks: DraftHunk[]): Span[] {
  let shift = 0
  return hunks.map(({ start, end, text }) => {
    const span: Span = [start + shift, start + shift + splitLines(text).length]
    shift = span[1] - end
    return span
  })
}

interface Piece {
  span: Span
  /** Lines gained from the disk's text to the shown one, or from that to the edited one. */
  growth: number
  hunk?: DraftHunk
}

/** Typing at the edge of a hunk extends it, but never revives a rejected one. */
function belongTogether(group: Piece[], next: Piece): boolean {
  const end = Math.max(...group.map(({ span }) => span[1]))
  const pair = [group.at(-1) ?? next, next]
  const isInsertion = pair.some(({ hunk, span }) => !hunk && span[0] === span[1])
  return (
    next.span[0] < end || (next.span[0] === end && isInsertion && !pair.some(({ hunk }) => hunk?.choice === 'rejected'))
  )
}

/** Takes the user's edit of the text that has all hunks into the hunks that it touches, or into new ones. */
export function editHunks(base: string, hunks: DraftHunk[], edited: string, newId: () => number): DraftHunk[] {
  const baseLines = splitLines(base)
  const lines = splitLines(edited)
  const pieces: Piece[] = [
    ...spansOf(hunks).map((span, index): Piece => {
      const hunk = hunks[index]
      return { span, hunk, growth: span[1] - span[0] - (hunk ? hunk.end - hunk.start : 0) }
    }),
    ...hunksOf(splitLines(withHunks(base, hunks)), lines).map(({ start, end, newStart, newEnd }): Piece => ({
      span: [start, end],
      growth: newEnd - newStart - (end - start),
    })),
  ].sort((a, b) => a.span[0] - b.span[0] || a.span[1] - b.span[1])

  const groups: Piece[][] = []
  for (const piece of pieces) {
    const last = groups.at(-1)
    if (last && belongTogether(last, piece)) last.push(piece)
    else groups.push([piece])
  }

  const shift = { byHunks: 0, byEdits: 0 }
  return groups.flatMap((group): DraftHunk[] => {
    const from = group[0]?.span[0] ?? 0
    const to = Math.max(...group.map(({ span }) => span[1]))
    const start = from - shift.byHunks
    const newStart = from + shift.byEdits
    for (const { hunk, growth } of group) shift[hunk ? 'byHunks' : 'byEdits'] += growth
    const own = group.flatMap(({ hunk }) => hunk ?? [])
    if (own.length === group.length) return own
    const end = to - shift.byHunks
    const text = lines.slice(newStart, to + shift.byEdits).join('')
    if (text === baseLines.slice(start, end).join('')) return []
    // A stray key must not bring back what was rejected.
    const choice =
      own.find((hunk) => hunk.choice === 'rejected')?.choice ??
      (own.every((hunk) => hunk.choice) ? own[0]?.choice : undefined)
    return [{ id: own[0]?.id ?? newId(), start, end, text, choice, edited: true }]
  })
}

/** Moves the hunks onto what the user has saved. One that collides with it is in neither list. */
export function moveHunks(base: string, hunks: DraftHunk[], saved: string): { moved: DraftHunk[]; made: DraftHunk[] } {
  const carry = carrier(splitLines(base), splitLines(withHunks(base, hunks)), splitLines(saved))
  const outcome: ReturnType<typeof moveHunks> = { moved: [], made: [] }
  spansOf(hunks).forEach(([newStart, newEnd], index) => {
    const hunk = hunks[index] as DraftHunk
    const place = carry({ start: hunk.start, end: hunk.end, newStart, newEnd })
    if (place === 'made') outcome.made.push(hunk)
    else if (place !== 'conflict') outcome.moved.push({ ...hunk, ...place })
  })
  return outcome
}

/** Returns a function that says where a line, counted from 1, has gone. */
export function lineMover(before: string, after: string): (line: number) => number {
  const hunks = hunksOf(splitLines(before), splitLines(after))
  return (line) => {
    const last = hunks.findLast(({ start }) => start < line)
    if (!last) return line
    return line > last.end
      ? line + last.newEnd - last.end
      : Math.max(1, Math.min(last.newStart + line - last.start, last.newEnd))
  }
}
