import { isAscii } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { FILE_LIMIT, type Excerpt, type FileContent, type LineRange } from '../../api/files'
import { assertFile, bytesAt, detectAt, locate, type Stage } from '../stage'
import { documentOf, iconv } from '../text/codec'
import { detect, isWide } from '../text/encoding'
import { lineAt } from '../text/lines'
import { hashOf } from '../write/blobs'
import { excerptOf } from './excerpt'
import { READABLE_IMAGES, readImage, readPdf } from './media'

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
