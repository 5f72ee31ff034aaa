// The part of a file that the text after a hunk's `@@` names.
import { indentOf, isBlank } from './indent'
import { fold } from './loose'

/** The anchor is line `start`, and line `end` is the first that no longer belongs to it. Both count from 0. */
export interface Scope {
  start: number
  end: number
  /** False for an anchor that opens nothing, such as an import. */
  isBlock: boolean
}

/** `diff -p` cuts a heading at this length, even inside a word, and git at twice that. */
const CUT_HEADING_LENGTH = 39
/** Brackets, comments and labels stand at a block's own depth without starting the next one. */
const STAYS_IN_BLOCK = /^([)\]}]|\{$|\/[/*]|\*|#(?!.*\{$)|(end|begin|where|fi|done|esac)\b|(public|protected|private):)/
const INI_SECTION = /^\[.+\]\s*$/
const DEFINITION = /^\s*(\w+ )*(def|function|fn|func|fun|class) \w/
const DECORATOR = /^\s*@[\w.]+(\(.*)?\s*$/
const COMMENT = /^\s*(#|\/[/*]|\*|--)/
const GOTO_LABEL = /^\w+:\s*$/
const FENCE = /^\s*(`{3,}|~{3,})/
const HERE_DOCUMENT = /<<[-~]?['"]?([A-Z_]+)['"]?(\s|$)/

/** Tests for the last line of the code fence, here-document or string that `line` leaves open. */
function closerOf(line: string): ((later: string) => boolean) | undefined {
  const fence = FENCE.exec(line)?.[1]
  if (fence) return (later) => later.trim().startsWith(fence)
  if (COMMENT.test(line)) return undefined
  const word = HERE_DOCUMENT.exec(line)?.[1]
  if (word) return (later) => later.trim() === word
  const isOdd = (text: string, quote: string): boolean => text.replace(/\\./g, '').split(quote).length % 2 === 0
  // A backtick opens a string only where a value can start.
  const quote = ['"""', "'''", ...(/[=(,:] *\w*`|return `/.test(line) ? ['`'] : [])].find((one) => isOdd(line, one))
  return quote === undefined ? undefined : (later) => isOdd(later, quote)
}

/** The first line after `start` that `ends`. Quoted text ends nothing, whatever its indentation or looks. */
function endAfter(lines: string[], start: number, ends: (line: string) => boolean): number {
  for (let at = start; at < lines.length; at++) {
    const line = lines[at] ?? ''
    if (at > start && !isBlank(line) && ends(line)) return at
    const closes = closerOf(line)
    if (closes)
      at = Math.max(
        at,
        lines.findIndex((later, index) => index > at && closes(later)),
      )
  }
  return lines.length
}

const headingLevel = (line: string): number => /^(#+) /.exec(line)?.[1]?.length ?? Infinity

function scopeAt(lines: string[], start: number): Scope {
  const anchor = lines[start] ?? ''
  const depth = indentOf(anchor).length
  const until = (isBlock: boolean, ends: (line: string) => boolean): Scope => ({
    start,
    end: endAfter(lines, start, ends),
    isBlock,
  })
  if (INI_SECTION.test(anchor)) return until(true, (line) => INI_SECTION.test(line))
  if (headingLevel(anchor) < Infinity) return until(true, (line) => headingLevel(line) <= headingLevel(anchor))
  const hasBraces = anchor.trimEnd().endsWith('{') || lines[start + 1]?.trim() === '{'
  const stays = (line: string): boolean => STAYS_IN_BLOCK.test(line.trim()) || (hasBraces && GOTO_LABEL.test(line))
  const block = until(true, (line) => indentOf(line).length <= depth && !stays(line))
  if (DECORATOR.test(anchor) && block.end < lines.length) return { ...block, end: scopeAt(lines, block.end).end }
  const hasBody = lines.slice(start + 1, block.end).some((line) => !isBlank(line) && indentOf(line).length > depth)
  return hasBody || DEFINITION.test(anchor) ? block : until(false, (line) => indentOf(line).length < depth)
}

/** The lines that an anchor fits best. It names whole words, so `load` is not `load_all`. */
function linesNamed(lines: string[], anchor: string, from: number, to: number): number[] {
  const wanted = fold(anchor)
  const folded = lines.slice(from, to).map(fold)
  const splitsName = (line: string, column: number): boolean =>
    column > 0 && /^[\p{L}\p{N}_$-]{2}$/u.test(line.slice(column - 1, column + 1))
  const holdsAt = (line: string, column: number): boolean =>
    column >= 0 && !splitsName(line, column) && !splitsName(line, column + wanted.length)
  const fits: ((line: string) => boolean)[] = [
    (line) => line === wanted,
    (line) => line.startsWith(wanted) && holdsAt(line, 0),
    (line) => holdsAt(line, line.indexOf(wanted)) && !(DEFINITION.test(wanted) && COMMENT.test(line)),
    (line) => wanted.length >= CUT_HEADING_LENGTH && line.startsWith(wanted),
  ]
  const best = fits.find((fit) => folded.some(fit))
  return folded.flatMap((line, index) => (best?.(line) ? from + index : []))
}

/** Each anchor lies in the scope of the one before it, as a method does in its class. */
export function scopesOf(lines: string[], anchors: string[]): Scope[] {
  let scopes: Scope[] = [{ start: -1, end: lines.length, isBlock: true }]
  for (const anchor of anchors) {
    const starts = new Set(scopes.flatMap(({ start, end }) => linesNamed(lines, anchor, start + 1, end)))
    scopes = [...starts].map((start) => scopeAt(lines, start))
  }
  return scopes
}

/** The anchor in a line that starts with `@@`, with or without line numbers. */
export function anchorsIn(header: string): string[] {
  const anchor = header
    .replace(/^@@ *(-\d+(,\d+)? +\+\d+(,\d+)? *(@@)?|(\.{3}|…)? *@@)?/, '')
    .replace(/@@\s*$/, '')
    .trim()
  return /[\p{L}\p{N}]/u.test(anchor) ? [anchor] : []
}
