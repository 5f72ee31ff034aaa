import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { FILE_LIMIT, type FileContent, type LineRange } from '../../api/files'
import { assertFile, bytesAt, detectAt, locate, type Stage } from '../stage'
import { documentOf, iconv } from '../text/codec'
import { lineAt } from '../text/lines'
import { hashOf } from '../write/blobs'
import { excerptOf } from './excerpt'
import { READABLE_IMAGES, readImage, readPdf } from './media'

const SAMPLE_BYTES = 1024 * 1024
/** A larger version is not kept as a merge base: if it changes, the model reads it again. */
const MAX_BASE_BYTES = 2 * 1024 * 1024

async function* streamText(path: string, encoding: string, signal: AbortSignal): AsyncIterable<string> {
  const decoder = iconv().getDecoder(encoding)
  for await (const chunk of createReadStream(path, { signal }) as AsyncIterable<Buffer>) yield decoder.write(chunk)
  yield decoder.end() ?? ''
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
  const bytes = await (isBig ? buffer(createReadStream(path, { end: SAMPLE_BYTES - 1 })) : bytesAt(stage, path))
  // The sample of a big file ends anywhere, so its last bytes may be half of a character; the detector allows that.
  const { encoding, mediaType } = detectAt(stage, path, bytes)

  if (READABLE_IMAGES.includes(mediaType)) return readImage(info)
  if (mediaType === 'application/pdf') {
    const pages = await readPdf(info, () => bytesAt(stage, path))
    const text = pages.map((page, index) => `[Page ${index + 1}]\n${page}\n`)
    return { kind: 'pdf', pages: pages.length, ...(await excerptOf(text, range)) }
  }
  if (encoding === undefined) return { kind: 'binary', mediaType }
  if (isBig) return { kind: 'text', encoding, ...(await excerptOf(streamText(path, encoding, signal), range)) }

  const { text } = documentOf(bytes, encoding)
  const excerpt = await excerptOf([text], range)
  const total = text === '' ? 0 : lineAt(text, text.length - 1)
  const hash = bytes.length > MAX_BASE_BYTES ? hashOf(bytes) : stage.blobs.putLater(bytes)
  const lines = excerpt.cut ? undefined : { from: range.from, to: range.from + excerpt.lines.length - 1, total }
  return { kind: 'text', encoding, ...excerpt, total, seen: { path, hash, encoding, lines } }
}
