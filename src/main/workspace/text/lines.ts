import { diffArrays } from 'diff'
import type { Hunk } from '../../api/text'

/** Past this many moved lines the exact difference takes too long, and the whole region counts as changed. */
const MAX_EDIT_LENGTH = 2000

/** Splits text into lines, each of which keeps its LF if it has one. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

/** Where each piece starts, then where the last one ends. */
export function startsOf(pieces: string[]): number[] {
  const starts = [0]
  let offset = 0
  for (const piece of pieces) starts.push((offset += piece.length))
  return starts
}

export function lineAt(text: string, offset: number): number {
  let line = 1
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++
  return line
}

/** Whether two lines have at least half of their words in common, as a line and its corrected form do. */
export function isAlike(one: string, other: string): boolean {
  const wordsOf = (line: string): Set<string> => new Set(line.match(/[\p{L}\p{N}_]+/gu))
  const words = wordsOf(one)
  const others = wordsOf(other)
  const shared = [...words].filter((word) => others.has(word)).length
  return shared > 0 && shared * 2 >= Math.max(words.size, others.size)
}

/** The indexes in `[from, to)` of the lines that `others` has too. */
function sharedIndexes(lines: string[], from: number, to: number, others: string[]): number[] {
  const known = new Set(others)
  return lines.slice(from, to).flatMap((line, index) => (known.has(line) ? from + index : []))
}

export function hunksOf(before: string[], after: string[]): Hunk[] {
  let first = 0
  let end = before.length
  let newEnd = after.length
  while (first < end && first < newEnd && before[first] === after[first]) first++
  while (end > first && newEnd > first && before[end - 1] === after[newEnd - 1]) [end, newEnd] = [end - 1, newEnd - 1]

  // A line that only one side has can match nothing. Leaving those out keeps a wholesale rewrite fast.
  const old = sharedIndexes(before, first, end, after.slice(first, newEnd))
  const fresh = sharedIndexes(after, first, newEnd, before.slice(first, end))
  const runs = diffArrays(
    old.map((index) => before[index]),
    fresh.map((index) => after[index]),
    { maxEditLength: MAX_EDIT_LENGTH },
  )

  const hunks: Hunk[] = []
  let start = first
  let newStart = first
  const keep = (oldIndex = end, newIndex = newEnd): void => {
    if (oldIndex > start || newIndex > newStart) hunks.push({ start, end: oldIndex, newStart, newEnd: newIndex })
    start = oldIndex + 1
    newStart = newIndex + 1
  }
  let oldAt = 0
  let freshAt = 0
  for (const { added, removed, count } of runs ?? []) {
    if (added) freshAt += count
    else if (removed) oldAt += count
    else for (let left = count; left > 0; left--) keep(old[oldAt++], fresh[freshAt++])
  }
  keep()
  return hunks
}

export function countChanges(before: string, after: string): { added: number; removed: number } {
  const counts = { added: 0, removed: 0 }
  for (const { start, end, newStart, newEnd } of hunksOf(splitLines(before), splitLines(after))) {
    counts.added += newEnd - newStart
    counts.removed += end - start
  }
  return counts
}
