import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { toLf } from './codec'
import { applyReplacements, lineReplacement, rawOffsets } from './edit'
import { lineAt } from './lines'
import { matchLoosely } from './loose'
import { quoteNearest } from './near-miss'

const MAX_NAMED_LINES = 10

function offsetsOf(text: string, part: string, step: number): number[] {
  const offsets: number[] = []
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) offsets.push(at)
  return offsets
}

export function nameLines(lines: number[]): string {
  return `lines ${lines.slice(0, MAX_NAMED_LINES).join(', ')}${lines.length > MAX_NAMED_LINES ? ' and more' : ''}`
}

function ambiguous(text: string, offsets: number[], advice: string): ToolError {
  const lines = offsets.slice(0, MAX_NAMED_LINES + 1).map((offset) => lineAt(text, offset))
  return new ToolError(`old_text matches in ${offsets.length} places (${nameLines(lines)})`, { advice })
}

/** Replaces the one exact match, or all of them; failing that, the one loose match. */
export function replaceText(document: TextDocument, oldText: string, newText: string, all: boolean): TextDocument {
  const { text, raw } = document
  const wanted = toLf(oldText.replace(/^\ufeff/, ''))
  const replacement = toLf(newText.replace(/^\ufeff/, ''))
  if (wanted === '') {
    if (text === '') return applyReplacements(document, [{ start: 0, end: 0, text: replacement }])
    throw new ToolError('old_text is empty', { advice: 'Quote the text to replace, or add lines with insert_code.' })
  }
  if (!wanted.isWellFormed())
    throw new ToolError('old_text holds half of a character', { advice: 'Quote whole characters.' })

  // Overlapping matches are ambiguous too, but `all` can only replace those that are apart.
  let offsets = offsetsOf(text, wanted, all ? wanted.length : 1)
  if (offsets.length > 1 && !all) {
    const toRaw = rawOffsets(raw)
    const sameLineEnds = offsets.filter((offset) => raw.startsWith(oldText, toRaw(offset)))
    if (sameLineEnds.length !== 1) throw ambiguous(text, offsets, 'Quote more lines around it, or set "all": true.')
    offsets = sameLineEnds
  }
  if (offsets.length > 0) {
    return applyReplacements(
      document,
      offsets.map((start) => ({ start, end: start + wanted.length, text: replacement })),
    )
  }

  // The model cannot see that the last line lacks its line end.
  const start = text.length + 1 - wanted.length
  if (`${text}\n`.endsWith(wanted)) {
    const lineStart = text.lastIndexOf('\n', start - 1) + 1
    return applyReplacements(document, [
      lineReplacement(text, Math.min(lineStart, start), text.length, text.slice(lineStart, start) + replacement),
    ])
  }

  const loose = matchLoosely(text, wanted, replacement)
  if (loose.only) return applyReplacements(document, [loose.only])
  if (loose.offsets.length > 0)
    throw ambiguous(text, loose.offsets, 'None is exact. Quote more lines, exactly as they are.')
  throw new ToolError('old_text was not found', { advice: quoteNearest(text, wanted) })
}
