// Reads a file for the model: a range of lines, a notebook's cells, or media.
import { isAscii } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { FILE_LIMIT, type Excerpt, type FileContent, type LineRange } from '../../api/files'
import { assertFile, bytesAt, detectAt, locate, type Stage } from '../stage'
import { documentOf, iconv } from '../text/codec'
import { detect, isWide } from '../text/encoding'
import { lineAt, splitLines } from '../text/lines'
import { hashOf } from '../write/blobs'
import { isNotebookPath, parseNotebook, showCells } from '../notebook/cells'
import { CONTENT_LIMIT, startOf } from '../../api/limits'
import { READABLE_IMAGES, readImage, readPdf } from './media'

type Chunks = Iterable<string> | AsyncIterable<string>

/** Room for a line's number, its tab and its line end. */
const overheadOf = (line: number): number => String(line).length + 2

/** Takes the lines of `range` that fit in a result, holding no more of the text than that, however long a line is. */
async function excerptOf(chunks: Chunks, { from, to = Infinity }: LineRange): Promise<Excerpt> {
  const lines: string[] = []
  let room = CONTENT_LIMIT.bytes
  let number = 1
  let line = ''
  let lineIsOpen = false
  let afterCr = false
  let cut = false

  /** Returns false if the line does not fit. */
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

const SAMPLE_BYTES = 1024 * 1024
/** A larger version is not kept as a merge base: if it changes, the model reads it again. */
const MAX_BASE_BYTES = 2 * 1024 * 1024

const sampleAt = (path: string, start: number): Promise<Buffer> =>
  buffer(createReadStream(path, { start, end: start + SAMPLE_BYTES - 1 }))

/** ASCII tells nothing, so unless the file is UTF-16 or UTF-32, its encoding is judged where the ASCII ends. */
async function readBig(
  path: string,
  atStart: string,
  preferred: string,
  range: LineRange,
  signal: AbortSignal,
): Promise<Excerpt & { encoding: string }> {
  let encoding = isWide(atStart) ? atStart : undefined
  async function* texts(): AsyncIterable<string> {
    let decoder
    let offset = 0
    for await (const chunk of createReadStream(path, { signal }) as AsyncIterable<Buffer>) {
      if (encoding === undefined && isAscii(chunk)) {
        offset += chunk.length
        yield chunk.toString()
        continue
      }
      encoding ??= detect(await sampleAt(path, offset), preferred).encoding ?? atStart
      decoder ??= iconv().getDecoder(encoding, { stripBOM: offset === 0 })
      yield decoder.write(chunk)
    }
    yield decoder?.end() ?? ''
  }
  const excerpt = await excerptOf(texts(), range)
  return { ...excerpt, encoding: encoding ?? 'utf-8' }
}

export async function readContent(
  stage: Stage,
  given: string,
  range: LineRange,
  signal: AbortSignal,
): Promise<FileContent> {
  const info = locate(stage, given)
  assertFile(info)
  const { path } = info
  const isBig = info.size > FILE_LIMIT.editBytes
  const bytes = await (isBig ? sampleAt(path, 0) : bytesAt(stage, path))
  const { encoding, mediaType } = detectAt(stage, path, bytes)

  if (READABLE_IMAGES.includes(mediaType)) return readImage(info)
  if (mediaType === 'application/pdf') {
    const pages = await readPdf(info, () => bytesAt(stage, path))
    const text = pages.map((page, index) => `[Page ${index + 1}]\n${page}\n`)
    return { kind: 'pdf', pages: pages.length, ...(await excerptOf(text, range)) }
  }
  if (encoding === undefined) return { kind: 'binary', mediaType }
  if (isBig) return { kind: 'text', ...(await readBig(path, encoding, stage.encoding, range, signal)) }

  const { text } = documentOf(bytes, encoding)
  const excerpt = await excerptOf([text], range)
  const total = text === '' ? 0 : lineAt(text, text.length - 1)
  const hash = bytes.length > MAX_BASE_BYTES ? hashOf(bytes) : stage.blobs.putLater(bytes)
  const lines = excerpt.cut ? undefined : { from: range.from, to: range.from + excerpt.lines.length - 1, total }
  return { kind: 'text', encoding, ...excerpt, total, seen: { path, hash, encoding, lines } }
}

/** Returns undefined unless the file is a valid notebook with cells. Any other file is read as it is. */
export async function readNotebook(stage: Stage, given: string, range: LineRange): Promise<FileContent | undefined> {
  const { path, kind, size } = locate(stage, given)
  if (!isNotebookPath(path) || kind !== 'file' || size > FILE_LIMIT.readBytes) return undefined
  const { bytes, text: json, encoding } = documentOf(await bytesAt(stage, path), 'utf-8')
  const notebook = parseNotebook(json)
  if (!notebook?.cells.length) return undefined

  const text = showCells(notebook)
  const excerpt = await excerptOf([text], range)
  const total = splitLines(text).length
  const hash = size > FILE_LIMIT.editBytes ? hashOf(bytes) : stage.blobs.putLater(bytes)
  const lines = excerpt.cut ? undefined : { from: range.from, to: range.from + excerpt.lines.length - 1, total }
  return { kind: 'text', encoding, ...excerpt, total, seen: { path, hash, encoding, lines } }
}
