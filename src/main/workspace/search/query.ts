// From the model's query and replacement to ripgrep's arguments.
import type { SearchQuery } from '../../api/search'
import { ToolError } from '../../api/tool'
import { escapeRegex } from '../../base/escape-regex'

/** A line end in any spelling, a character class, an escape, or the start of a group. */
const REGEX_PIECE = /(?:\\r\??)?\\n|\r?\n|\[\^?\]?(?:\\.|[^\]])*\]|\\.|\((?:\?P?<(?<name>\w+)>|\?[a-z-]*)?/gs
const isLineEnd = (piece: string): boolean => /^(\\r\??)?\\n$|^\r?\n$/.test(piece)
const piecesOf = (regex: string): RegExpExecArray[] => [...regex.matchAll(REGEX_PIECE)]

/** A query is matched line by line, unless it names a line end, the file's ends, `(?s)` or `[\s\S]`. */
export function spansLines({ query, regex }: SearchQuery): boolean {
  const reachesFurther = /^\\[AzZ]$|^\(\?[a-z]*s|^\[(?!\^).*\\n|^\[(\\s\\S|\\S\\s)\]$/
  return (
    query.includes('\n') || (regex && piecesOf(query).some(([piece]) => isLineEnd(piece) || reachesFurther.test(piece)))
  )
}

/** Whether a query can match the text that a read shows, and yet miss it in a file whose lines end in a lone CR. */
export const dependsOnLineEnds = (search: SearchQuery): boolean =>
  spansLines(search) || (search.regex && /\(\?<?[=!]/.test(search.query))

/** ASCII is the same in every legacy encoding, so those matter only to a query that can match something else. */
export const dependsOnEncoding = ({ query, regex }: SearchQuery): boolean =>
  /[^\0-\x7f]/.test(query) || (regex && /(?<!\\)\.|\[\^|\\[pPxuwWSD]/.test(query))

/**
 * The default engine takes linear time. Look-around and back-references go to PCRE2, which has a step limit. With
 * `oncePerLine`, a match takes the rest of its line, so that a minified file does not report millions.
 */
export function queryArgs(search: SearchQuery, { oncePerLine = false } = {}): string[] {
  const source = search.regex ? search.query : escapeRegex(search.query)
  const pattern = source
    .replaceAll('\0', '\\x00')
    .replace(REGEX_PIECE, (piece) => (isLineEnd(piece) ? '(?:\\r?\\n)' : piece))
  const common = ['--crlf', '--engine=auto', search.caseSensitive ? '--case-sensitive' : '--ignore-case']
  if (spansLines(search)) return [...common, '--multiline', `--regexp=${pattern}`]
  return [...common, `--regexp=${oncePerLine ? `(?:${pattern}).*` : pattern}`]
}

/** Converts JavaScript's notation to ripgrep's, where `$1a` would name a group "1a" and an unknown group would vanish. */
export function templateOf({ query, regex }: SearchQuery, replacement: string): string {
  if (!regex) return replacement.split('$').join('$$')
  const groups = piecesOf(query).filter((piece) => piece[0] === '(' || piece.groups?.name)
  if (groups.length > 0 && /(?<!\\)\\[1-9]/.test(replacement)) {
    throw new ToolError('replace names a group as \\1', {
      advice: 'Nothing was changed. Write $1 for a group, and $$ for a dollar sign.',
    })
  }
  const references = new Map([
    ['$$', '$$'],
    ['$&', '${0}'],
    ['$0', '${0}'],
  ])
  groups.forEach((group, index) => {
    const name = group.groups?.name
    for (const spelling of [`$${index + 1}`, `\${${index + 1}}`, ...(name ? [`$<${name}>`, `\${${name}}`] : [])]) {
      references.set(spelling, `\${${index + 1}}`)
    }
  })
  return replacement.replace(/(\$(?:[$&\d]|<\w+>|\{\w+\})?)(\d?)/g, (all, reference: string, digit: string) => {
    return references.get(all) ?? (references.get(reference) ?? `$${reference}`) + digit
  })
}
