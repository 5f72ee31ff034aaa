// The hunks of an undo or a revert. They are shown and decided as text, and written with the bytes that they had.
import { isAscii } from 'node:buffer'
import type { TextDocument } from '../../api/text'
import { byteLinesOf, isConverted, joinBytes, keysOf, splitBytes, type ByteLine } from '../../workspace/text/byte-lines'
import { documentOf, encode } from '../../workspace/text/codec'
import { hunksOf, splitLines } from '../../workspace/text/lines'
import type { DraftHunk } from './hunks'

/** For each of `lines` that `source` has too, its index there. */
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

export interface Restoring {
  /** What the disk held when the hunks were made, which were numbered in their order. */
  original: TextDocument
  target: TextDocument
  /** What the disk holds now, which the hunks count in. */
  base: TextDocument
  hunks: DraftHunk[]
}

/** `base` with the `chosen` hunks. Only lines that the user typed are encoded anew. */
export function restoreHunks({ original, target, base, hunks }: Restoring, chosen: DraftHunk[]): TextDocument {
  const disk = byteLinesOf(base)
  const targetBytes = byteLinesOf(target).lines
  const targetLines = splitLines(target.text)
  const made = hunksOf(splitLines(original.text), targetLines)
  const encoding = !disk.wide && isAscii(base.bytes) ? target.encoding : base.encoding

  /** Typing can join a hunk with those after it. */
  function sourceOf({ id, edited }: DraftHunk): { start: number; end: number } {
    const next = edited ? (hunks.find((other) => other.id > id && made[other.id])?.id ?? made.length) : id + 1
    return made[id] ? { start: made[id].newStart, end: made[next - 1]?.newEnd ?? 0 } : { start: 0, end: 0 }
  }

  function linesOf(hunk: DraftHunk): ByteLine[] {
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
