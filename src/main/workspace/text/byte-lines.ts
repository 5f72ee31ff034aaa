// A document as lines of bytes, for restoring lines exactly, and the checks that keep formats from being mixed.
import { isAscii, isUtf8 } from 'node:buffer'
import type { TextDocument } from '../../api/text'
import { encode } from './codec'

export interface ByteLine {
  /** The line's bytes, including its ending. */
  bytes: Buffer
  /** Equal for equal bytes. Like a line of text, it ends in LF unless the line has no ending. */
  key: string
  ending?: '\n' | '\r\n' | '\r'
}

export interface ByteLines {
  bom: Buffer
  /** One for each line of the document's text. */
  lines: ByteLine[]
  /** The encoding if it is UTF-16 or UTF-32. All others spell line ends as ASCII does. */
  wide?: string
}

export function splitBytes(bytes: Buffer, wide: string | undefined): ByteLine[] {
  const lf = encode('\n', wide ?? 'utf-8')
  const width = lf.length
  const unitAt = (offset: number): number | undefined => {
    if (width === 1) return bytes[offset]
    if (offset + width > bytes.length) return undefined
    return lf[0] === 0 ? bytes.readUIntBE(offset, width) : bytes.readUIntLE(offset, width)
  }
  const lines: ByteLine[] = []
  let start = 0
  function endLine(end: number, ending?: ByteLine['ending']): void {
    const key = bytes.toString('latin1', start, end) + (ending ? '\n' : '.')
    lines.push({ bytes: bytes.subarray(start, end), key, ending })
    start = end
  }
  for (let offset = 0; offset < bytes.length; offset += width) {
    const unit = unitAt(offset)
    if (unit === 0x0a) endLine(offset + width, offset > start && unitAt(offset - width) === 0x0d ? '\r\n' : '\n')
    else if (unit === 0x0d && unitAt(offset + width) !== 0x0a) endLine(offset + width, '\r')
  }
  if (start < bytes.length) endLine(bytes.length)
  return lines
}

export function byteLinesOf({ bytes, bomLength, encoding }: TextDocument): ByteLines {
  const wide = /^utf-?(16|32)/.test(encoding) ? encoding : undefined
  return { bom: bytes.subarray(0, bomLength), lines: splitBytes(bytes.subarray(bomLength), wide), wide }
}

export const keysOf = ({ lines }: ByteLines): string[] => lines.map(({ key }) => key)

/** Returns undefined if two lines would run together, as a CR does with an LF after it. */
export function joinBytes({ bom, lines, wide }: ByteLines): Buffer | undefined {
  const body = Buffer.concat(lines.map(({ bytes }) => bytes))
  return splitBytes(body, wide).length === lines.length ? Buffer.concat([bom, body]) : undefined
}

/** One respect in which the lines of a file normally agree. Undefined for a line that does not show it. */
type Trait = (line: ByteLine) => string | undefined

const lineEnding: Trait = ({ ending }) => ending
const encodingFamily: Trait = ({ bytes }) => (isAscii(bytes) ? undefined : isUtf8(bytes) ? 'utf-8' : 'legacy')

const traitsOf = ({ wide }: ByteLines): Trait[] => (wide ? [lineEnding] : [lineEnding, encodingFamily])
const valuesIn = (lines: ByteLine[], trait: Trait): Set<string> => new Set(lines.flatMap((line) => trait(line) ?? []))

function addedTo(base: ByteLines, side: ByteLines): ByteLine[] {
  const known = new Set(keysOf(base))
  return side.lines.filter(({ key }) => !known.has(key))
}

/** The values of which `side` keeps no line of `base`, while it brings lines of another: the mark of a conversion. */
function convertedFrom(base: ByteLines, side: ByteLines, trait: Trait): string[] {
  const own = new Set(keysOf(side))
  const kept = valuesIn(
    base.lines.filter(({ key }) => own.has(key)),
    trait,
  )
  const added = [...valuesIn(addedTo(base, side), trait)]
  // Bytes do not tell one legacy encoding from another.
  const isReplaced = (value: string): boolean => added.some((other) => other !== value || other === 'legacy')
  return [...valuesIn(base.lines, trait)].filter((value) => !kept.has(value) && isReplaced(value))
}

/** Whether `side` may be `base` with other line ends or in another encoding. */
export const isConverted = (base: ByteLines, side: ByteLines): boolean =>
  base.wide !== side.wide || traitsOf(base).some((trait) => convertedFrom(base, side, trait).length > 0)

/** Whether making the changes of both sides to `base` would put two encodings, or two kinds of line end, in one file. */
export function mixesFormats(base: ByteLines, ours: ByteLines, theirs: ByteLines): boolean {
  if (ours.wide !== base.wide || theirs.wide !== base.wide) return true
  const ourNew = addedTo(base, ours)
  const theirNew = addedTo(base, theirs)
  const theirKeys = new Set(keysOf(theirs))
  const combined = [...ours.lines.filter(({ key }) => theirKeys.has(key)), ...ourNew, ...theirNew]
  // A BOM declares the encoding as a line would show it.
  const declared = ({ bom }: ByteLines): ByteLine[] => [{ bytes: bom, key: '' }]

  return traitsOf(base).some((trait) => {
    const isMixed = (lines: ByteLine[], marked: ByteLines): boolean =>
      valuesIn([...declared(marked), ...lines], trait).size > 1
    const isNewMix =
      isMixed(combined, ours.bom.equals(base.bom) ? theirs : ours) &&
      !isMixed(ours.lines, ours) &&
      !isMixed(theirs.lines, theirs)
    const bringsBack = (added: ByteLine[], other: ByteLines): boolean =>
      convertedFrom(base, other, trait).some((value) => valuesIn(added, trait).has(value))
    return isNewMix || bringsBack(ourNew, theirs) || bringsBack(theirNew, ours)
  })
}
