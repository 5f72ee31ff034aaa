// What a file's bytes are: text in some encoding, or a binary format.
import { isAscii, isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'
import type * as Jschardet from 'jschardet'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'

// Loaded on first use, since it takes 100 ms and UTF-8 never needs it.
let detector: typeof Jschardet | undefined

/** In these encodings a byte's meaning depends on shifts before it, so no edit could be spliced in. */
const STATEFUL_ENCODINGS = ['utf-7', 'hz', 'iso2022_jp_2', 'iso2022_jp_2004', 'iso2022_jp_ext', 'iso2022_kr']
const UNKNOWN_TO_ICONV = ['johab', 'mac-latin2', 'cp1006', 'kz1048', 'ptcp154']
/** The share of NULs above which bytes may be UTF-16, whose ASCII and Cyrillic are also valid UTF-8. */
const SOME_NULS = 0.01
const DENSE_NULS = 0.1
/** A score within this fraction of the best one is a tie. */
const TIE = 0.97
const SAMPLE_CHARACTERS = 200_000

export interface Detected {
  /** The encoding is undefined for a binary file. */
  encoding?: string
  mediaType: string
}

export const isWide = (encoding: string | undefined): boolean => /^utf-?(16|32)/i.test(encoding ?? '')

function countOf(whole: Buffer, part: number | string): number {
  let count = 0
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) count++
  return count
}

/** Valid UTF-8, or more well-formed multi-byte characters than bad bytes. */
function readsAsUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes) || bytes.toString('utf8', 0, 3) === '\ufeff') return true
  const text = bytes.toString()
  let lead = 0
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index)
    if (unit === 0xfffd) lead--
    else if (unit > 0x7f && (unit < 0xdc00 || unit > 0xdfff)) lead++
  }
  // A replacement character that the file itself holds was counted as bad, and is well-formed.
  return lead + 2 * countOf(bytes, '\ufffd') > 0
}

/** A PDF can be all ASCII, and notes about PDFs can start with its signature. */
function isPdf(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, 5) !== '%PDF-') return false
  return (
    !readsAsUtf8(bytes) || /^%PDF-\d\.\d\s*(%[^\r\n]*[\r\n]\s*)*\d+\s+\d+\s+obj/.test(bytes.toString('latin1', 0, 4096))
  )
}

/**
 * The lines that tell legacy encodings apart, each once. The detector scores all that it is given, so the code around
 * a few comments would drown them. The empty first line keeps `BMI` from being taken for a bitmap's signature.
 */
function sampleForDetection(bytes: Buffer): Buffer {
  const lines = bytes.toString('latin1').split(/[\r\n]+/)
  const telling = new Set(lines.filter((line) => /[\x80-\xff]|charset|coding/i.test(line)))
  return Buffer.from(['', ...telling, ''].join('\n').replaceAll('\x1b', ' ').slice(0, SAMPLE_CHARACTERS), 'latin1')
}

/** The bounds were fitted on translated messages in 12 languages. A score is low even when the guess is right. */
function isReliableGuess(confidence: number, sample: Buffer): boolean {
  const high = sample.filter((byte) => byte > 0x7f)
  const kinds = new Set(high).size
  const isDeclared = confidence >= 0.9
  return (
    isDeclared ||
    (confidence >= 0.08 && high.length >= 8 && kinds >= 3) ||
    (confidence >= 0.03 && high.length >= 30 && kinds >= 5)
  )
}

function guess(bytes: Buffer): Detected & { isSure: boolean } {
  const { chardet } = (detector ??= createRequire(import.meta.url)('jschardet') as typeof Jschardet)
  const mayBeLegacy = !bytes.includes(0) && !/^(\xff\xfe|\xfe\xff)/.test(bytes.toString('latin1', 0, 2))
  const sample = mayBeLegacy ? sampleForDetection(bytes) : bytes
  const ranked = chardet.detectAll(sample, {
    maxBytes: sample.length + 1,
    encodingEra: (chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME) as Jschardet.EncodingEra,
    excludeEncodings: [...STATEFUL_ENCODINGS, ...UNKNOWN_TO_ICONV],
    ignoreThreshold: true,
  })
  const tied = ranked.filter(({ confidence }) => confidence >= TIE * (ranked[0]?.confidence ?? 0))
  // Windows-1252 is by far the most common of the encodings that can tie with it.
  const best = tied.find(({ encoding }) => encoding === 'Windows-1252') ?? ranked[0]
  const mediaType = best?.mimeType ?? 'application/octet-stream'
  if (!best?.encoding) return { mediaType, isSure: false }
  const name = best.encoding.toLowerCase()
  if (name === 'utf-16' || name === 'utf-32')
    return { mediaType, encoding: name + (bytes[0] === 0xff ? 'le' : 'be'), isSure: true }
  const encoding = name === 'ascii' || name === 'utf-8-sig' ? 'utf-8' : name
  return { mediaType, encoding, isSure: isReliableGuess(best.confidence, sample.subarray(0, SAMPLE_CHARACTERS)) }
}

/** `preferred` is the `encoding` setting. It decides for ASCII, and in place of a guess at a legacy encoding. */
export function detect(bytes: Buffer, preferred: string): Detected {
  if (isPdf(bytes)) return { mediaType: 'application/pdf' }
  const nuls = countOf(bytes.subarray(0, SAMPLE_CHARACTERS), 0) / Math.min(bytes.length || 1, SAMPLE_CHARACTERS)
  if (nuls < DENSE_NULS && readsAsUtf8(bytes) && (nuls <= SOME_NULS || !isWide(guess(bytes).encoding)))
    return { mediaType: 'text/plain', encoding: preferred !== 'auto' && isAscii(bytes) ? preferred : 'utf-8' }
  const { encoding, mediaType } = guess(bytes)
  const stands = encoding === undefined || encoding.startsWith('utf') || preferred === 'auto'
  return { mediaType, encoding: stands ? encoding : preferred }
}

/**
 * A character of `text` whose bytes in `document` would rest on a weak guess. Those that the document already holds
 * are safe, because they are written as they were read.
 */
export function doubtfulCharacter(document: TextDocument, text: string, preferred: string): string | undefined {
  if (preferred !== 'auto' || document.encoding.startsWith('utf')) return undefined
  const added = [...new Set(text.match(/[^\0-\x7f]/gu))].find((character) => !document.text.includes(character))
  return added !== undefined && !guess(document.bytes).isSure ? added : undefined
}

export function assertEncodingKnown(shown: string, document: TextDocument, text: string, preferred: string): void {
  const character = doubtfulCharacter(document, text, preferred)
  if (character === undefined) return
  throw new ToolError(
    `${shown} is not UTF-8, and has too little non-ASCII text to tell its encoding, so ${JSON.stringify(character)} could get the wrong bytes (${document.encoding} is only a guess)`,
    { advice: 'Nothing was written. Keep to ASCII, or ask the user to name the encoding in the "encoding" setting.' },
  )
}
