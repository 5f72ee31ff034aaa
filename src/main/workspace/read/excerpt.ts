import type { Excerpt, LineRange } from '../../api/files'
import { CONTENT_LIMIT, startOf } from '../../api/limits'

type Chunks = Iterable<string> | AsyncIterable<string>

/** Room for a line's number, its tab and its line end. */
const overheadOf = (line: number): number => String(line).length + 2

/** Takes the lines of `range` that fit in a result, holding no more of the text than that, however long a line is. */
export async function excerptOf(chunks: Chunks, { from, to = Infinity }: LineRange): Promise<Excerpt> {
  const lines: string[] = []
  let room = CONTENT_LIMIT.bytes
  let number = 1
  let line = ''
  let lineIsOpen = false
  let afterCr = false
  let cut = false

  /** False if the line does not fit. */
  function take(): boolean {
    room -= Buffer.byteLength(line) + overheadOf(number)
    if (room < 0 && lines.length > 0) return false
    cut = room < 0
    lines.push(cut ? startOf(line, CONTENT_LIMIT.bytes) : line)
    line = ''
    return true
  }

  for await (const chunk of chunks) {
    const lineEnd = /\r\n?|\n/g
    let start = afterCr && chunk.startsWith('\n') ? 1 : 0
    if (chunk !== '') afterCr = chunk.endsWith('\r')
    while (start < chunk.length) {
      if (number > to || cut || lines.length >= CONTENT_LIMIT.lines) return { lines, cut, more: true }
      lineEnd.lastIndex = start
      const found = lineEnd.exec(chunk)
      if (number >= from && line.length <= CONTENT_LIMIT.bytes) line += chunk.slice(start, found?.index)
      lineIsOpen = !found
      if (!found) break
      if (number >= from && !take()) return { lines, cut, more: true }
      number++
      start = lineEnd.lastIndex
    }
  }
  const more = lineIsOpen && number >= from && !take()
  return { lines, cut, more, total: lineIsOpen ? number : number - 1 }
}
