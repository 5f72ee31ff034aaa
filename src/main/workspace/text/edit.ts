// Turns replacements in a document's LF text into the smallest splices of its raw text.
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { splice, toLf, type Splice } from './codec'
import { hunksOf, splitLines, startsOf } from './lines'

/** Counts in `TextDocument.text`. With `verbatim`, its line ends are written as they are. */
export interface Replacement extends Splice {
  verbatim?: boolean
}

const endingOf = (line = ''): string | undefined => /\r\n$|[\r\n]$/.exec(line.slice(-2))?.[0]
const splitRawLines = (raw: string): string[] => raw.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []

/** Maps offsets of the LF text, asked for in rising order, to offsets of `raw`. */
export function rawOffsets(raw: string): (offset: number) => number {
  let dropped = 0
  let next = raw.indexOf('\r\n')
  return (offset) => {
    for (; next >= 0 && next - dropped < offset; next = raw.indexOf('\r\n', next + 2)) dropped++
    return offset + dropped
  }
}

/** The ending of the line that `offset` is in, or else of the one before it. */
function endingAt(raw: string, offset: number): string {
  const ending = /\r\n?|\n/g
  ending.lastIndex = offset
  const lastBreak = (): number => Math.max(raw.lastIndexOf('\n'), raw.lastIndexOf('\r'))
  return ending.exec(raw)?.[0] ?? endingOf(raw.slice(0, lastBreak() + 1)) ?? '\n'
}

const isLowSurrogate = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00

/** Replaces `before`, which lies at `start`, sparing what it shares with `after` at both ends. */
function minimalSplice(start: number, before: string, after: string): Splice[] {
  if (before === after) return []
  const shortest = Math.min(before.length, after.length)
  let head = 0
  while (head < shortest && before[head] === after[head]) head++
  if (isLowSurrogate(before, head)) head--
  let tail = 0
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  if (isLowSurrogate(before, before.length - tail)) tail--
  return [{ start: start + head, end: start + before.length - tail, text: after.slice(head, after.length - tail) }]
}

/** As `minimalSplice`, and it also spares undecodable bytes in the middle, which the model can only repeat as U+FFFD. */
function changeLine(start: number, before: string, after: string): Splice[] {
  const oldParts = before.split('\ufffd')
  const newParts = after.split('\ufffd')
  if (oldParts.length !== newParts.length) return minimalSplice(start, before, after)
  const starts = startsOf(oldParts)
  return oldParts.flatMap((part, index) =>
    minimalSplice(start + (starts[index] ?? 0) + index, part, newParts[index] ?? ''),
  )
}

/** Unchanged lines are left alone, a changed line keeps its own ending, and a new one follows the line before it. */
function narrow(raw: string, { start, end, text, verbatim }: Replacement): Splice[] {
  const oldLines = splitRawLines(raw.slice(start, end))
  const newLines = splitRawLines(verbatim ? text : toLf(text))
  const starts = startsOf(oldLines).map((offset) => start + offset)

  return hunksOf(verbatim ? oldLines : oldLines.map(toLf), newLines).flatMap((hunk) => {
    const startOfLine = (index: number): number => starts[Math.min(hunk.start + index, hunk.end)] ?? end
    const replaced = oldLines.slice(hunk.start, hunk.end)
    let ending = endingOf(raw.slice(Math.max(0, startOfLine(0) - 2), startOfLine(0)))
    const added = newLines.slice(hunk.newStart, hunk.newEnd).map((line, index) => {
      if (verbatim || !line.endsWith('\n')) return line
      if (ending === undefined || index < replaced.length) ending = endingAt(raw, startOfLine(index))
      return line.slice(0, -1) + ending
    })
    if (added.length !== replaced.length) return changeLine(startOfLine(0), replaced.join(''), added.join(''))
    return replaced.flatMap((line, index) => changeLine(startOfLine(index), line, added[index] ?? ''))
  })
}

/** `replacements` are in order and do not overlap. */
export function applyReplacements(document: TextDocument, replacements: Replacement[]): TextDocument {
  const toRaw = rawOffsets(document.raw)
  const splices = replacements.flatMap((replacement) =>
    narrow(document.raw, { ...replacement, start: toRaw(replacement.start), end: toRaw(replacement.end) }),
  )
  const result = splice(document, splices)
  const growth = replacements.reduce((sum, { start, end, text }) => sum + toLf(text).length - (end - start), 0)
  if (result.text.length === document.text.length + growth) return result
  throw new ToolError('This edit would join a CR and an LF into one line end', {
    advice: 'Nothing was written. Include the empty line after it in the edit.',
  })
}

export function rewrite(document: TextDocument, content: string): TextDocument {
  return applyReplacements(document, [{ start: 0, end: document.text.length, text: content.replace(/^\ufeff/, '') }])
}

/** Whole lines in and out. A file that lacks a final newline goes on lacking it. */
export function lineReplacement(text: string, start: number, end: number, content: string): Replacement {
  const lines = content === '' || content.endsWith('\n') ? content : `${content}\n`
  if (end < text.length || text === '' || text.endsWith('\n')) return { start, end, text: lines }
  if (start === end) return { start, end, text: lines && `\n${lines.slice(0, -1)}` }
  return lines === '' ? { start: Math.max(0, start - 1), end, text: '' } : { start, end, text: lines.slice(0, -1) }
}

export function spliceLines(document: TextDocument, line: number, count: number, content: string): TextDocument {
  const { text } = document
  const starts = startsOf(splitLines(text))
  const start = starts[line - 1] ?? text.length
  const end = starts[line - 1 + count] ?? text.length
  return applyReplacements(document, [lineReplacement(text, start, end, toLf(content))])
}
