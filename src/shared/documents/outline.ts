// Markdown as far as the workflow needs it: sections, and the passages in them.
import type { RootContent } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'

export interface Section {
  /** In lower case, without marks. Empty for what precedes the first heading. */
  name: string
  /** 1 for a title, and 0 without a heading. */
  level: number
  /** Its lines, the heading first. */
  lines: string[]
}

export const LIST_MARK = /^(?:[-*+]|\d+[.)])[ \t]+/

export const nameOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()

/**
 * Documents store a hash of each passage, so only `#` headings, lists, fences and blank lines may divide them.
 * Inline marks are left as text, since nothing here reads them and pairing them is slow on a long line.
 */
const IGNORED_SYNTAX = [
  'setextUnderline',
  'htmlFlow',
  'blockQuote',
  'definition',
  'attention',
  'codeText',
  'htmlText',
  'labelStartImage',
  'labelStartLink',
  'labelEnd',
]

/**
 * CommonMark takes `4. Step` right below a paragraph for more of the paragraph, which would lose a plan's steps.
 * A run of marks becomes one too, because the parser takes minutes over thousands of nested lists.
 */
const withOneBullet = (line: string): string => line.replace(/^([ \t]*)(?:(?:[-*+]|\d+[.)])[ \t]+)+/, '$1- ')

/** Returns the blocks and list items that are not indented, each with the index of its first line. */
function parseBlocks(lines: string[]): { node: RootContent; start: number }[] {
  // The parser would count a lone carriage return as a line of its own.
  const text = lines.map(withOneBullet).join('\n').replaceAll('\r', ' ')
  return fromMarkdown(text, { extensions: [{ disable: { null: IGNORED_SYNTAX } }] })
    .children.flatMap((node): RootContent[] => (node.type === 'list' ? node.children : [node]))
    .map((node) => ({ node, start: (node.position?.start.line ?? 1) - 1 }))
    .filter(({ start }) => /^\S/.test(lines[start] ?? ''))
}

/** The lines of the sections, joined again, are the text. */
export function sectionsOf(text: string): Section[] {
  const lines = text.split('\n')
  const headings = parseBlocks(lines).flatMap(({ node, start }) =>
    node.type === 'heading' ? { start, name: nameOf(lines[start] ?? ''), level: node.depth as number } : [],
  )
  if (headings[0]?.start !== 0) headings.unshift({ start: 0, name: '', level: 0 })
  return headings.map(({ start, name, level }, at) => ({
    name,
    level,
    lines: lines.slice(start, headings[at + 1]?.start),
  }))
}

/** A passage is a list item with whatever is indented under it, or the blocks between two blank lines. */
export function passagesOf({ level, lines }: Section): string[] {
  const body = level > 0 ? lines.slice(1) : lines
  const first = body.findIndex((line) => line.trim())
  if (first < 0) return []
  const later = parseBlocks(body).filter(
    ({ node, start }) => start > first && (node.type === 'listItem' || !body[start - 1]?.trim()),
  )
  const starts = [first, ...later.map(({ start }) => start)]
  return starts.map((start, at) =>
    body
      .slice(start, starts[at + 1])
      .join('\n')
      .replace(/\n\s*$/, ''),
  )
}

/** Includes the passages under subheadings. If the title has the same words as a heading, the heading is meant. */
export function passagesUnder(text: string, heading: string): string[] {
  const sections = sectionsOf(text)
  const named = sections.filter(({ name }) => name === nameOf(heading))
  const section = named.find((candidate) => candidate.level > 1) ?? named[0]
  if (!section) return []
  const later = sections.slice(sections.indexOf(section) + 1)
  const end = later.findIndex((other) => other.level <= Math.max(2, section.level))
  return [section, ...(end < 0 ? later : later.slice(0, end))].flatMap(passagesOf)
}
