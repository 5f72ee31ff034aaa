// Bytes to text, and edits of text back to bytes. Bytes outside an edit are copied, so a wrong guess damages nothing.
import { createRequire } from 'node:module'
import type Iconv from 'iconv-lite'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { detect } from './encoding'

let converter: typeof Iconv | undefined
export const iconv = (): typeof Iconv => (converter ??= createRequire(import.meta.url)('iconv-lite') as typeof Iconv)

const MAX_BYTES_PER_UNIT = 4

export const toLf = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)

const decodeAll = (bytes: Buffer, encoding: string): string => iconv().decode(bytes, encoding, { stripBOM: false })
const encodeAll = (text: string, encoding: string): Buffer => iconv().encode(text, encoding, { addBOM: false })

export function documentOf(bytes: Buffer, encoding: string): TextDocument {
  if (!iconv().encodingExists(encoding)) {
    throw new ToolError(`The encoding ${String(encoding)} is not supported`, {
      advice: 'Ask the user to check the "encoding" setting.',
    })
  }
  const all = decodeAll(bytes, encoding)
  const hasBom = all.startsWith('\ufeff')
  const raw = hasBom ? all.slice(1) : all
  return { text: toLf(raw), raw, bytes, encoding, bomLength: hasBom ? encodeAll('\ufeff', encoding).length : 0 }
}

/** Returns undefined for a binary file. */
export function decode(bytes: Buffer, preferred: string): TextDocument | undefined {
  const { encoding } = detect(bytes, preferred)
  return encoding === undefined ? undefined : documentOf(bytes, encoding)
}

/** Picks the encoding for another version of the same file, since two guesses could read the same bytes differently. */
export const guessLike = ({ encoding }: TextDocument, preferred: string): string =>
  encoding.startsWith('utf') ? preferred : encoding

export function encode(text: string, encoding: string): Buffer {
  const holds = (part: string): boolean => decodeAll(encodeAll(part, encoding), encoding) === part
  if (text.isWellFormed() && holds(text)) return encodeAll(text, encoding)
  const culprit = [...text].find((character) => !character.isWellFormed() || !holds(character)) ?? text
  throw new ToolError(`The file's encoding, ${encoding}, cannot hold ${JSON.stringify(culprit)}`, {
    advice:
      'Nothing was written. Use other characters or an escape sequence, or, if that encoding is a wrong guess, ask the user to set "encoding".',
  })
}

const unsafe = (): ToolError =>
  new ToolError(
    'The edit touches bytes that are not valid in the encoding of the file, and would change their meaning',
    { advice: 'Nothing was written. Keep the edit clear of the characters shown as \ufffd.' },
  )

/** Where the bytes of `raw[from, to)` end, given that they begin at `offset`. */
function byteEnd({ bytes, raw, encoding }: TextDocument, offset: number, from: number, to: number): number {
  if (to === raw.length) return bytes.length
  const text = raw.slice(from, to)
  const encoded = encodeAll(text, encoding)
  if (encoded.equals(bytes.subarray(offset, offset + encoded.length))) return offset + encoded.length

  // Some of these bytes do not survive decoding, so look for the point that splits the file into the two texts.
  let low = offset
  let high = Math.min(bytes.length, offset + text.length * MAX_BYTES_PER_UNIT)
  while (low < high) {
    const middle = (low + high) >>> 1
    if (decodeAll(bytes.subarray(offset, middle), encoding).length < text.length) low = middle + 1
    else high = middle
  }
  const following = raw.slice(to, to + 4)
  for (let end = Math.max(offset, low - MAX_BYTES_PER_UNIT); end <= low + MAX_BYTES_PER_UNIT; end++) {
    if (!decodeAll(bytes.subarray(end, end + 32), encoding).startsWith(following)) continue
    if (decodeAll(bytes.subarray(offset, end), encoding) === text) return end
  }
  throw unsafe()
}

export interface Splice {
  start: number
  end: number
  text: string
}

/** `splices` are in order, apart, and count in `document.raw`. */
export function splice(document: TextDocument, splices: Splice[]): TextDocument {
  if (splices.length === 0) return document
  const { bytes, raw, encoding, bomLength } = document
  const newBytes = [bytes.subarray(0, bomLength)]
  let newRaw = ''
  let offset = bomLength
  let position = 0
  for (const { start, end, text } of splices) {
    // The model cannot see such a byte, so its copy of the placeholder would destroy the original.
    if (text.includes('\ufffd') && !encodeAll(raw, encoding).equals(bytes.subarray(bomLength))) throw unsafe()
    const startOffset = byteEnd(document, offset, position, start)
    newBytes.push(bytes.subarray(offset, startOffset), encode(text, encoding))
    newRaw += raw.slice(position, start) + text
    offset = byteEnd(document, startOffset, start, end)
    position = end
  }
  newRaw += raw.slice(position)
  const result = Buffer.concat([...newBytes, bytes.subarray(offset)])
  if (decodeAll(result.subarray(bomLength), encoding) !== newRaw) throw unsafe()
  return { text: toLf(newRaw), raw: newRaw, bytes: result, encoding, bomLength }
}
