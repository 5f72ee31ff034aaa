// Unified diffs as models write them. `diff`'s own parser refuses the wrong counts and bare `@@` lines that they have.
import type { PatchHunk } from '../../api/text'
import { ToolError } from '../../api/tool'
import { anchorsIn } from './anchors'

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

export function parsePatch(given: string): PatchHunk[] {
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
