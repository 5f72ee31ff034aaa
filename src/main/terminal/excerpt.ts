// Fits a command's output into a result.
import type { TerminalSize } from '@shared/terminal'
import { CONTENT_LIMIT, startOf } from '../api/limits'
import type { Excerpt } from './output'
import { screenOf } from './screen'

type Room = typeof CONTENT_LIMIT

/** The first error is at the start, and the summary and most failures are at the end. */
const START_SHARE = 0.3
const GAP = '[… output left out …]'

const shareOf = (share: number): Room => ({
  lines: Math.floor(CONTENT_LIMIT.lines * share),
  bytes: Math.floor(CONTENT_LIMIT.bytes * share),
})

function partOf(line: string, bytes: number, keep: 'start' | 'end'): string {
  const ordered = (text: string) => (keep === 'start' ? text : [...text].reverse().join(''))
  return ordered(startOf(ordered(line), bytes))
}

/** Whole lines from one end. A line too long to be worth leaving out is cut instead. */
function fit(lines: string[], room: Room, keep: 'start' | 'end'): string[] {
  const kept: string[] = []
  let left = room.bytes
  for (const line of keep === 'start' ? lines.slice(0, room.lines) : lines.slice(-room.lines).reverse()) {
    const bytes = Buffer.byteLength(line) + 1
    if (bytes > left) {
      if (left > room.bytes / 4) kept.push(partOf(line, left, keep))
      break
    }
    kept.push(line)
    left -= bytes
  }
  return keep === 'start' ? kept : kept.reverse()
}

export async function textOf({ start, end }: Excerpt, size: TerminalSize): Promise<{ text: string; cut: boolean }> {
  const last = await screenOf(end ?? start, size, 'end')
  const isWhole = !end && !last.partial
  if (isWhole && last.lines.length <= CONTENT_LIMIT.lines) {
    const text = last.lines.join('\n')
    if (Buffer.byteLength(text) <= CONTENT_LIMIT.bytes) return { text, cut: false }
  }
  const first = isWhole ? last : await screenOf(start, size, 'start')
  const lines = [
    ...fit(first.lines, shareOf(START_SHARE), 'start'),
    GAP,
    ...fit(last.lines, shareOf(1 - START_SHARE), 'end'),
  ]
  return { text: lines.join('\n'), cut: true }
}
