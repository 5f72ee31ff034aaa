// The hunks of one file under review. They are kept, not derived again, so that a decision stays with its lines.
import { isAscii } from 'node:buffer'
import type { Choice, Span } from '@shared/review'
import { hunksOf, splitLines } from '../../workspace/text/lines'
import { createHunkMapper } from '../../workspace/text/merge'
import type { TextDocument } from '../../api/text'
import { byteLinesOf, isConverted, joinBytes, keysOf, splitBytes, type ByteLine } from '../../workspace/text/byte-lines'
import { documentOf, encode } from '../../workspace/text/codec'

/** Puts `text` in place of lines `[start, end)` of the file as it is on disk. */
export interface HunkState {
  id: number
  start: number
  end: number
  text: string
  choice?: Choice
  edited?: boolean
}

export function hunksBetween(base: string, target: string): HunkState[] {
  const lines = splitLines(target)
  return hunksOf(splitLines(base), lines).map(({ start, end, newStart, newEnd }, id) => ({
    id,
    start,
    end,
    text: lines.slice(newStart, newEnd).join(''),
  }))
}

export function withHunks(base: string, hunks: HunkState[]): string {
  const lines = splitLines(base)
  const pieces = hunks.map(({ start, text }, index) => lines.slice(hunks[index - 1]?.end ?? 0, start).join('') + text)
  return pieces.join('') + lines.slice(hunks.at(-1)?.end ?? 0).join('')
}

/** Where each hunk lies in the text that has them all. */
export function spansOf(hunks: HunkState[]): Span[] {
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
  hunk?: HunkState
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
export function editHunks(base: string, hunks: HunkState[], edited: string, newId: () => number): HunkState[] {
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
  return groups.flatMap((group): HunkState[] => {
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
export function moveHunks(base: string, hunks: HunkState[], saved: string): { moved: HunkState[]; made: HunkState[] } {
  const carry = createHunkMapper(splitLines(base), splitLines(withHunks(base, hunks)), splitLines(saved))
  const outcome: ReturnType<typeof moveHunks> = { moved: [], made: [] }
  spansOf(hunks).forEach(([newStart, newEnd], index) => {
    const hunk = hunks[index] as HunkState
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

// The hunks of an undo or a revert. They are shown and decided as text, and written with the bytes that they had.

/** Gives, for each of `lines` that `source` has too, its index there. */
function matchesIn(source: string[], lines: string[]): (number | undefined)[] {
  const matches: (number | undefined)[] = []
  let index = 0
  for (const { end, newStart, newEnd } of hunksOf(source, lines)) {
    while (matches.length < newEnd) matches.push(matches.length < newStart ? index++ : undefined)
    index = end
  }
  while (matches.length < lines.length) matches.push(index++)
  return matches
}

/** False if the versions differ in what no hunk of text shows: line ends, encoding, a BOM or undecodable bytes. */
export function hunksShowAll(base: TextDocument, target: TextDocument): boolean {
  const from = byteLinesOf(base)
  const to = byteLinesOf(target)
  if (!from.bom.equals(to.bom) || isConverted(from, to)) return false
  const fromKeys = keysOf(from)
  const toKeys = keysOf(to)
  const matches = matchesIn(splitLines(base.text), splitLines(target.text))
  return matches.every((match, index) => match === undefined || fromKeys[match] === toKeys[index])
}

interface Restoring {
  /** What the disk held when the hunks were made, which were numbered in their order. */
  original: TextDocument
  target: TextDocument
  /** What the disk holds now. The hunks' line numbers refer to this version. */
  base: TextDocument
  hunks: HunkState[]
}

/** `base` with the `chosen` hunks. Only lines that the user typed are encoded anew. */
export function restoreHunks({ original, target, base, hunks }: Restoring, chosen: HunkState[]): TextDocument {
  const disk = byteLinesOf(base)
  const targetBytes = byteLinesOf(target).lines
  const targetLines = splitLines(target.text)
  const made = hunksOf(splitLines(original.text), targetLines)
  const encoding = !disk.wide && isAscii(base.bytes) ? target.encoding : base.encoding

  /** Typing can join a hunk with those after it. */
  function sourceOf({ id, edited }: HunkState): { start: number; end: number } {
    const next = edited ? (hunks.find((other) => other.id > id && made[other.id])?.id ?? made.length) : id + 1
    return made[id] ? { start: made[id].newStart, end: made[next - 1]?.newEnd ?? 0 } : { start: 0, end: 0 }
  }

  function linesOf(hunk: HunkState): ByteLine[] {
    const { start, end } = sourceOf(hunk)
    const lines = splitLines(hunk.text)
    const matches = matchesIn(targetLines.slice(start, end), lines)
    const neighbours = [start < end ? targetBytes[start] : undefined, disk.lines[hunk.start - 1], disk.lines[0]]
    let ending = neighbours.find((line) => line?.ending)?.ending ?? '\n'
    return lines.flatMap((line, index) => {
      const match = matches[index]
      const restored = match === undefined ? undefined : targetBytes[start + match]
      ending = restored?.ending ?? ending
      if (restored) return restored
      if (
        line.includes('\ufffd') &&
        !encode(target.raw, target.encoding).equals(target.bytes.subarray(target.bomLength))
      )
        throw new Error('An edited line holds bytes that are not valid in the encoding of the file.')
      return splitBytes(encode(line.replace('\n', ending), encoding), disk.wide)
    })
  }

  const pieces = chosen.flatMap((hunk, index) => [
    disk.lines.slice(chosen[index - 1]?.end ?? 0, hunk.start),
    linesOf(hunk),
  ])
  const bytes = joinBytes({ ...disk, lines: [...pieces, disk.lines.slice(chosen.at(-1)?.end ?? 0)].flat() })
  if (!bytes) throw new Error('Two of the chosen lines would run together.')
  return documentOf(bytes, encoding)
}
