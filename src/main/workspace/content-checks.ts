// Mistakes in what a model writes that no edit tool may save.
import { readFileSync } from 'node:fs'
import { attempt } from '@shared/errors'
import { startOf } from '../api/limits'
import { ToolError } from '../api/tool'
import { nativePath } from '../base/file-names'
import { documentOf } from './text/codec'
import { hunksOf, isAlike } from './text/lines'
import { lstatIfReachable } from './paths'
import type { Stage } from './stage'

const MAX_COMPARED_FILES = 50
const MAX_COMPARED_BYTES = 2 * 1024 * 1024

const quote = (line: string): string => JSON.stringify(startOf(line, 200))

function textsRead({ known }: Stage, except: string): string[] {
  return [...known]
    .filter(([path, { encoding }]) => path !== except && encoding !== undefined)
    .slice(-MAX_COMPARED_FILES)
    .flatMap(([path, { encoding = 'utf-8' }]) => {
      const stats = lstatIfReachable(path)
      if (!stats?.isFile() || stats.size > MAX_COMPARED_BYTES) return []
      return attempt(() => documentOf(readFileSync(nativePath(path)), encoding).text) ?? []
    })
}

export function assertNoPlaceholder(before: string, after: string, advice: string): void {
  const placeholder = findPlaceholder(before, after)
  if (placeholder === undefined) return
  throw new ToolError(`The line ${quote(placeholder)} is a placeholder for text that would be lost`, { advice })
}

export function checkContent(stage: Stage, path: string, before: string, after: string): void {
  const copied = findCopiedNumber(path, before, after, () => textsRead(stage, path))
  if (copied !== undefined) {
    throw new ToolError(`The line ${quote(copied)} starts with a line number from a read`, {
      advice:
        'Nothing was written. Send the text without the number and tab before each line. To number the lines of a file, use a command.',
    })
  }
  assertNoPlaceholder(
    before,
    after,
    'Nothing was written. Write that text out, or leave it out of the edit. ' +
      'If you mean such a comment, remove the text first, and add the comment in a later reply.',
  )
}

// A read puts a number and a tab before each line, and models sometimes copy those into what they write.

const NUMBERED = /^[ \t]*(\d+)\t(.*)$/
/** In these source files, rows of numbers stand only inside a string or a comment. */
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|lua|s?css|html?|vue|svelte|xml|jsonc?|ya?ml|toml|ini)$/i

interface NumberedLine {
  line: string
  number: number
  rest: string
  /** Where the line stands in the new text, from 1. */
  position: number
}

function addedNumberedLines(before: string[], after: string[]): NumberedLine[] {
  return hunksOf(before, after).flatMap(({ newStart, newEnd }) =>
    after.slice(newStart, newEnd).flatMap((line, index) => {
      const [, number, rest = ''] = NUMBERED.exec(line) ?? []
      return number ? { line, number: Number(number), rest: rest.trim(), position: newStart + index + 1 } : []
    }),
  )
}

/** A changed row of a table has as many columns as before. A copy from a read has one more. */
function repeats({ number, rest }: NumberedLine, source: string[]): boolean {
  const original = source[number - 1]?.trim() ?? ''
  return original.split('\t').length === rest.split('\t').length && (rest === original || isAlike(rest, original))
}

/**
 * The first new line of `after` that starts with its number from a read. Numbers alone do not show that, since a table
 * has them too: what follows must be what that line of a file holds. `otherTexts` gives the other files that were read.
 */
function findCopiedNumber(path: string, before: string, after: string, otherTexts: () => string[]): string | undefined {
  if (!/^[ \t]*\d+\t/m.test(after)) return undefined
  const oldLines = before.split('\n')
  const added = addedNumberedLines(oldLines, after.split('\n')).filter(({ rest }) => rest !== '')
  const mostAre = (test: (line: NumberedLine) => boolean): boolean => added.filter(test).length * 2 >= added.length
  if (added.length === 0) return undefined

  const held = new Set(oldLines.map((line) => line.trim()))
  const isSource = SOURCE_FILE.test(path) && !oldLines.some((line) => NUMBERED.test(line))
  const isCopy =
    mostAre((line) => repeats(line, oldLines)) ||
    (isSource && mostAre(({ number, position, rest }) => number === position || held.has(rest))) ||
    otherTexts().some((text) => {
      const source = text.split('\n')
      return mostAre(({ number, rest }) => source[number - 1]?.trim() === rest)
    })
  return isCopy ? added[0]?.line : undefined
}

// Models shorten an edit with a line such as "// ... rest unchanged ...", which would destroy what it stands for.

const COMMENT_OR_BRACKET = /^\s*(\{?\s*\/[/*]+|#+|--+|;+|%+|<!--|\(\*|"""|[*'([<]|rem\b|(?=\.{3}|…))/i
const COMMENT_AFTER_CODE = /(\/\*|<!--|\s\/\/|\s#)/
const ELLIPSIS = /\.{3}|…/
const STANDS_FOR_TEXT =
  /\b(rest|remain\w*|existing|previous|original|other|same|unchanged|omitted|truncated|more|etc)\b/i
const SAYS_SO =
  /\b(unchanged|omitted|as before|rest of (the )?\w+|(remains?|stays?) the same|same as (before|above)|(existing|previous|original) (code|content)s?( here)?\W*$)|(其余|其他|其它|剩余|原有).*(不变|省略)|保持不变|此处省略|以下(略|省略|同じ)|変更なし/i

/** A real comment that happens to use such words is longer than this. */
const MAX_WORDS = 10

/** Comments that say nothing but that something is left out. */
const STOCK_PHRASE =
  /^\W*((the|keep|all|your) )*(rest of|remaining|existing|previous|original|other|unchanged|omitted|same as|as before)\b( (the|\w+(?= unchanged| omitted| remains?| stays?)|code|contents?|file|function|method|class|body|logic|implementation|lines|is|are|remains?|stays?|goes|here|same|as|before|above|unchanged|omitted|for brevity))*\W*$/i
const WHOLE_COMMENT = /^(\/[/*]|#+( |$)|-- |<!--|\* )/
/** An element with its text, or a string in a list, merely starts as a comment might. */
const MARKUP_OR_STRING = /^<\w.*(<\/\w+|\/)>$|^'.*',?$/

interface Placeholder {
  /** The comment alone, without any code before it. */
  words: string
  /** False where a real remark could read the same. */
  isPlain: boolean
}

function placeholderIn(line: string): Placeholder | undefined {
  // Spread syntax, as in `[...rest]`, has no space after its dots.
  if (line.length > 200 || /^[([]?\s*\.{3}[\w$]+\b(?! [a-z])/.test(line)) return undefined
  if (/^(the )?rest of (the )?\w+ .*(unchanged|same|omitted)\W*$/i.test(line)) return { words: line, isPlain: true }
  const opening = (MARKUP_OR_STRING.test(line) ? null : COMMENT_OR_BRACKET.exec(line)) ?? COMMENT_AFTER_CODE.exec(line)
  if (!opening) return undefined
  const words = line.slice(opening.index + opening[0].length).trim()
  const isBareEllipsis = opening[1] !== '' && /^[\s*/>}-]*(\.{3}|…)[\s*/>}-]*$/.test(words)
  const saysSo = SAYS_SO.test(words) && words.split(/\s+/).length <= MAX_WORDS
  if (!isBareEllipsis && !saysSo && !(ELLIPSIS.test(words) && STANDS_FOR_TEXT.test(words))) return undefined
  return { words, isPlain: ELLIPSIS.test(words) || (opening.index === 0 && STOCK_PHRASE.test(words)) }
}

/** The first line that could be nothing but a placeholder, whether or not it replaces anything. */
export const findPlainPlaceholder = (text: string): string | undefined =>
  text
    .split('\n')
    .map((line) => line.trim())
    .find((line) => placeholderIn(line)?.isPlain)

/** The first new line of `after` that stands in for lines of `before` which it drops. */
function findPlaceholder(before: string, after: string): string | undefined {
  const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || [])
  const oldLines = linesOf(before)
  const newLines = linesOf(after)
  const count = (lines: string[], words: string): number =>
    lines.filter((line) => line.endsWith(words) && placeholderIn(line)?.words === words).length

  for (const { start, end, newStart, newEnd } of hunksOf(oldLines, newLines)) {
    const dropped = oldLines.slice(start, end)
    const added = newLines.slice(newStart, newEnd)
    if (dropped.length === 0) continue
    const found = added.find((line) => {
      const placeholder = placeholderIn(line)
      // A comment that the file had already is its own.
      if (!placeholder || count(newLines, placeholder.words) <= count(oldLines, placeholder.words)) return false
      const rewords = (old: string): boolean => isAlike(old, line) || WHOLE_COMMENT.test(old)
      if (dropped.length <= added.length && dropped.every(rewords)) return false
      // A comment that comes with about as much new code as goes is a remark, unless it plainly leaves something out.
      return placeholder.isPlain || dropped.length >= 2 * added.length
    })
    if (found !== undefined) return found
  }
  return undefined
}
