// Models shorten a rewrite with a line such as "// ... rest unchanged ...", which would destroy what it stands for.
import type { TextEditing } from '../api/text'

const COMMENT_OR_BRACKET = /^\s*(\{?\s*\/[/*]+|#+|--+|;+|%+|<!--|\(\*|"""|[*'([<]|rem\b|(?=\.{3}|…))/i
const COMMENT_AFTER_CODE = /(\/\*|<!--|\s\/\/|\s#)/
const ELLIPSIS = /\.{3}|…/
const STANDS_FOR_TEXT =
  /\b(rest|remain\w*|existing|previous|original|other|same|unchanged|omitted|truncated|more|etc)\b/i
const SAYS_SO =
  /\b(unchanged|omitted|as before|rest of (the )?\w+|(remains?|stays?) the same|same as (before|above)|(existing|previous|original) (code|content)s?( here)?\W*$)|(其余|其他|其它|剩余|原有).*(不变|省略)|保持不变|此处省略|以下(略|省略|同じ)|変更なし/i

/** A real comment that happens to use such words is longer than this. */
const MAX_WORDS = 10

function isPlaceholder(line: string): boolean {
  // Spread syntax, as in `[...rest]`, has no space after its dots.
  if (line.length > 200 || /^[([]?\s*\.{3}[\w$]+\b(?! [a-z])/.test(line)) return false
  if (/^(the )?rest of (the )?\w+ .*(unchanged|same|omitted)\W*$/i.test(line)) return true
  const opening = COMMENT_OR_BRACKET.exec(line) ?? COMMENT_AFTER_CODE.exec(line)
  if (!opening) return false
  const words = line.slice(opening.index + opening[0].length)
  const isBareEllipsis = opening[1] !== '' && /^[\s*/>}-]*(\.{3}|…)[\s*/>}-]*$/.test(words)
  const saysSo = SAYS_SO.test(words) && words.trim().split(/\s+/).length <= MAX_WORDS
  return isBareEllipsis || saysSo || (ELLIPSIS.test(words) && STANDS_FOR_TEXT.test(words))
}

/** The first new line of `after` that stands in for lines of `before` which it drops. */
export function findPlaceholder(text: TextEditing, before: string, after: string): string | undefined {
  const [oldLines, newLines] = [before, after].map((side) => text.lines(side).map((line) => line.trim())) as [
    string[],
    string[],
  ]
  for (const { start, end, newStart, newEnd } of text.hunks(oldLines, newLines)) {
    const dropped = oldLines.slice(start, end).filter((line) => line !== '' && !isPlaceholder(line))
    const added = newLines.slice(newStart, newEnd).filter((line) => line !== '')
    // A comment that comes with as much new code as goes is a remark, unless dots say that something is left out.
    const found = added.find(
      (line) => isPlaceholder(line) && (dropped.length >= added.length || (dropped.length > 0 && ELLIPSIS.test(line))),
    )
    if (found !== undefined) return found
  }
  return undefined
}
