// Matches that differ from the model's text only in indentation, trailing space or typographic punctuation.
import type { Replacement } from './edit'
import { indentOf, isBlank, reindenter } from './indent'
import { hunksOf, isAlike, startsOf } from './lines'

const foldPunctuation = (text: string): string =>
  text
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/\p{Zs}/gu, ' ')
    .replaceAll('\u2026', '...')

export const fold = (line: string): string => foldPunctuation(line.trim())

/** The column of `line` that column `folded` of its folded form stands for. */
function unfold(line: string, folded: number): number {
  let column = line.length - line.trimStart().length
  for (let at = 0; at < folded; column++) at += line[column] === '\u2026' ? 3 : 1
  return column
}

/** In a changed line, the words that the model only repeated keep the file's own punctuation. */
function keepWords(real: string, written: string, wanted: string): string {
  const wordsOf = (line: string): string[] => line.match(/\S+/g) ?? []
  const own = wordsOf(real)
  const old = wordsOf(written)
  const fresh = wordsOf(wanted)
  if (own.length !== old.length) return wanted
  const words = hunksOf(old, fresh).reduceRight(
    (soFar, { start, end, newStart, newEnd }) => soFar.toSpliced(start, end - start, ...fresh.slice(newStart, newEnd)),
    own,
  )
  return wanted.replace(/\S+/g, (word) => words.shift() ?? word)
}

/** Two spaces or more after the text of a line are a line break in Markdown. */
const lineBreakOf = (line: string): string => /(?<=\S) {2,}$/.exec(line)?.[0] ?? ''
const withLineBreak = (line: string, lineBreak: string): string => (/\S$/.test(line) ? line + lineBreak : line)

/**
 * What to write in place of the `real` lines, which the model gave as `written` and wants as `wanted`. Lines that
 * it left alone stay as the file has them. With `midLine`, the first line starts after its indentation.
 */
export function refit(
  real: string[],
  written: string[],
  wanted: string[],
  fileLines: string[],
  midLine = false,
): string[] {
  const pairsAt = written.map((line, index): [string, string][] =>
    isBlank(line) || (midLine && index === 0) ? [] : [[indentOf(line), indentOf(real[index] ?? '')]],
  )
  const reindent = reindenter(pairsAt.flat(), wanted, fileLines)
  const result: string[][] = []
  let kept = 0
  for (const { start, end, newStart, newEnd } of hunksOf(written, wanted)) {
    const replacesEach = end - start === newEnd - newStart
    const around = end > start ? pairsAt.slice(start, end) : pairsAt.slice(Math.max(0, start - 1), start + 1)
    const lines = wanted.slice(newStart, newEnd).map((line, offset) => {
      const index = start + offset
      const worded = replacesEach ? keepWords(real[index] ?? '', written[index] ?? '', line) : line
      // The model did not drop a line break that it never quoted.
      const alike = written.slice(start, end).findIndex((old) => isAlike(old, line))
      const origin = replacesEach ? index : alike >= 0 ? start + alike : Math.min(index, end - 1)
      const overlooked =
        end > start && !lineBreakOf(written[origin] ?? '') && (replacesEach || alike >= 0 || offset === 0)
      const ended = withLineBreak(worded, overlooked ? lineBreakOf(real[origin] ?? '') : '')
      return midLine && newStart + offset === 0
        ? ended
        : reindent(ended, replacesEach ? (pairsAt[index] ?? []) : around.flat())
    })
    result.push(real.slice(kept, start), lines)
    kept = end
  }
  return [...result, real.slice(kept)].flat()
}

interface LooseMatch {
  line: number
  /** Columns of the folded first and last lines. */
  from: number
  to: number
}

const splitsWord = (line: string, column: number): boolean =>
  column > 0 && /^\w\w$/.test(line.slice(column - 1, column + 1))

function findAll(folded: string[], written: string[]): LooseMatch[] {
  const wanted = written.map(fold)
  const last = wanted.length - 1
  const head = wanted[0] ?? ''
  const tail = wanted[last] ?? ''
  // Space at an edge of the text says that the edge is also a line's.
  const fromLineStart = /^\s/.test(written[0] ?? '')
  const toLineEnd = /\S\s+$/.test(written[last] ?? '')

  const matches: LooseMatch[] = []
  for (let line = 0; line + last < folded.length; line++) {
    const first = folded[line] ?? ''
    const final = folded[line + last] ?? ''
    const add = (from: number, to: number): void => {
      if (splitsWord(first, from) || splitsWord(final, to)) return
      if ((!fromLineStart || from === 0) && (!toLineEnd || to === final.length)) matches.push({ line, from, to })
    }
    if (last === 0) {
      for (let at = first.indexOf(head); at >= 0; at = first.indexOf(head, at + 1)) add(at, at + head.length)
    } else if (first.endsWith(head) && final.startsWith(tail)) {
      const middleMatches = wanted.every(
        (text, index) => index === 0 || index === last || folded[line + index] === text,
      )
      if (middleMatches) add(first.length - head.length, tail.length)
    }
  }
  return matches
}

/** The offset of each loose match, and the replacement when there is just one. */
export function matchLoosely(
  text: string,
  oldText: string,
  newText: string,
): { offsets: number[]; only?: Replacement } {
  if (isBlank(oldText)) return { offsets: [] }
  const lines = text.split('\n')
  const starts = startsOf(lines)
  const startOf = (line: number): number => (starts[line] ?? 0) + line
  const written = oldText.split('\n')
  const matches = findAll(lines.map(fold), written)
  const offsets = matches.map(({ line }) => startOf(line))
  const [match] = matches
  if (!match || matches.length > 1) return { offsets }

  const last = written.length - 1
  const real = lines.slice(match.line, match.line + last + 1)
  const head = written[0] ?? ''
  const tail = written[last] ?? ''
  const first = real[0] ?? ''
  const final = real[last] ?? ''
  const later = written.flatMap((line, index) => (index > 0 && !isBlank(line) ? [[line, real[index] ?? '']] : []))
  // The model often starts at the first word, and indents the lines after it as the file does.
  const startsAtWord =
    indentOf(head) === '' && later.length > 0 && later.every(([a = '', b = '']) => indentOf(a) === indentOf(b))
  const midLine = head === '' || match.from > 0 || startsAtWord
  const from = head === '' ? first.length : midLine ? unfold(first, match.from) : 0
  const endsInIndent = isBlank(tail)
  const to =
    tail === '' ? 0 : endsInIndent ? indentOf(final).length : /\s$/.test(tail) ? final.length : unfold(final, match.to)

  // A line break right after the match belongs to its last line, also when new lines follow that one.
  const lineBreak = to > 0 && final.slice(to) === lineBreakOf(final) ? lineBreakOf(final) : ''
  const start = startOf(match.line) + from
  const end = startOf(match.line + last) + to + lineBreak.length
  const fitted = refit(text.slice(start, end).split('\n'), written, newText.split('\n'), lines, midLine)
  return { offsets, only: { start, end, text: withLineBreak(fitted.join('\n'), lineBreak) } }
}
