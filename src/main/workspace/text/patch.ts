import type { PatchHunk, TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { toLf } from './codec'
import { applyReplacements, lineReplacement, type Replacement } from './edit'
import { splitLines, startsOf } from './lines'
import { refit } from './loose'
import { createHunkLocator } from './place'
import { anchorsIn } from './anchors'

// Unified diffs as models write them. `diff`'s own parser refuses the wrong counts and bare `@@` lines that they have.

const HEADER = /^@@ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))?/

const isFileHeader = (lines: string[], index: number): boolean =>
  /^--- .*\n\+\+\+ .*\n@@/.test(lines.slice(index, index + 3).join('\n'))

function parseHunk([header = '', ...body]: string[], number: number): PatchHunk {
  const [, start, oldCount = '1', newCount = '1'] = HEADER.exec(header) ?? []
  const hunk: PatchHunk = { anchors: anchorsIn(header), lines: [], unterminated: { old: false, new: false } }
  if (start !== undefined) hunk.hint = oldCount === '0' ? Number(start) : Number(start) - 1

  // An empty line is context that lost its space, except at the end, where it is only spacing.
  const content = body.slice(0, body.findLastIndex((line) => line !== '' && !line.startsWith('```')) + 1)
  for (const line of content) {
    const sign = line[0] ?? ' '
    if (sign === '\\') {
      const previous = hunk.lines.at(-1)?.sign
      hunk.unterminated.old ||= previous !== '+'
      hunk.unterminated.new ||= previous !== '-'
    } else if (sign === ' ' || sign === '-' || sign === '+') {
      hunk.lines.push({ sign, text: line.slice(1) })
    } else {
      throw new ToolError(
        `Hunk ${number} has a line that starts with neither a space, "-" nor "+": ${JSON.stringify(line.slice(0, 80))}`,
        { advice: 'Fix the patch, which must be for this one file, or use edits.' },
      )
    }
  }
  // A removed "-- x" and an added "++ y" look like the next file's header. Only the counts tell them apart.
  const count = (other: string): string => String(hunk.lines.filter(({ sign }) => sign !== other).length)
  if (isFileHeader([...content.slice(-2), '@@'], 0) && (count('+') !== oldCount || count('-') !== newCount)) {
    throw new ToolError('The patch changes more than one file', { advice: 'Send one call for each file.' })
  }
  return hunk
}

function parsePatch(given: string): PatchHunk[] {
  // The closing lines of other patch formats, and of git's mails.
  const patch = given.replace(/(?<=\n)(\*\*\* End Patch|-- \n\d[\w.-]*)\s*$/, '')
  // Where even the headers end in CRLF, those are the line ends of the patch, not of the file.
  const lines = patch.split(/^@@[^\n]*\r\n/m.test(patch) && !/[^\r]\n/.test(patch) ? /\r?\n/ : '\n')
  const headers = lines.flatMap((line, index) => (line.startsWith('@@') ? index : []))
  if (headers.length === 0) {
    throw new ToolError('The patch has no hunk', {
      advice: 'Send a unified diff whose hunks start with "@@", or use edits.',
    })
  }
  const hunks: PatchHunk[] = []
  for (const [index, at] of headers.entries()) {
    const hunk = parseHunk(lines.slice(at, headers[index + 1]), hunks.length + 1)
    // Headers with no lines between them name one place, from the outside in.
    const outer = hunks.at(-1)?.lines.length === 0 ? hunks.pop() : undefined
    hunks.push({ ...outer, ...hunk, anchors: [...(outer?.anchors ?? []), ...(hunk.anchors ?? [])] })
  }
  return hunks
}

const bare = (line: string): string => line.replace(/\r?\n?$/, '')
const sideOf = ({ lines }: PatchHunk, otherSign: string): string[] =>
  lines.filter(({ sign }) => sign !== otherSign).map(({ text }) => text)

export function applyPatch(document: TextDocument, patch: string): TextDocument {
  const hunks = parsePatch(patch)
  if (/^\+\+\+ \/dev\/null\s.*\n?@@/m.test(patch))
    throw new ToolError('This patch removes the file', { advice: 'Use remove_file.' })
  if (document.text !== '' && /^--- \/dev\/null\s.*\n?\+\+\+ /m.test(patch)) {
    throw new ToolError('This patch creates the file, but it exists', { advice: 'Read it, then change what is there.' })
  }
  return applyHunks(document, hunks)
}

export function applyHunks(document: TextDocument, hunks: PatchHunk[]): TextDocument {
  const { text } = document
  // Such a patch was made from the file's bytes by a program, for which only LF ends a line.
  const spellsLineEnds = hunks.some((hunk) => hunk.lines.some((line) => line.text.includes('\r')))
  const terminated = splitLines(spellsLineEnds ? document.raw : text)
  const lines = terminated.map(bare)
  const starts = startsOf(terminated.map(toLf))

  const place = createHunkLocator(lines)
  const replacements = hunks.map((hunk, index): Replacement => {
    // `diff` shows a BOM as part of the first line.
    const withoutBom = (line: string, at: number): string => (at === 0 ? line.replace(/^\ufeff/, '') : line)
    const old = sideOf(hunk, '+').map(withoutBom)
    const fresh = sideOf(hunk, '-').map(withoutBom)
    const written = old.map(bare)
    const at = place(hunk, written, `Hunk ${index + 1}`)

    const start = starts[at] ?? 0
    const end = starts[at + old.length] ?? 0
    const verbatim = spellsLineEnds && old.every((line, offset) => terminated[at + offset]?.replace(/\n$/, '') === line)
    const wanted = verbatim ? fresh : refit(lines.slice(at, at + old.length), written, fresh.map(bare), lines)
    const content = wanted.map((line) => `${line}\n`).join('')
    const { unterminated } = hunk
    if (!verbatim && !unterminated.old && !unterminated.new) return lineReplacement(text, start, end, content)
    return { start, end, verbatim, text: unterminated.new && end === text.length ? content.slice(0, -1) : content }
  })

  replacements.sort((a, b) => a.start - b.start)
  if (replacements.some(({ start }, index) => start < (replacements[index - 1]?.end ?? 0))) {
    throw new ToolError('Two hunks cover the same lines', { advice: 'Join them into one hunk.' })
  }
  return applyReplacements(document, replacements)
}
