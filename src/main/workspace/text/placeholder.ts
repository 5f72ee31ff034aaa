// Models shorten an edit with a line such as "// ... rest unchanged ...", which would destroy what it stands for.
import { hunksOf, isAlike } from './lines'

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
export function findPlaceholder(before: string, after: string): string | undefined {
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
