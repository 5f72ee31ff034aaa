import { CONTENT_LIMIT, fitting, startOf, ToolError, untrusted, type ToolOutput } from '../../api'

/** A line too long for one result, such as minified JSON, counts as several, so that all of it can be reached. */
function piecesOf(line: string): string[] {
  const bytes = CONTENT_LIMIT.bytes >> 1
  const pieces: string[] = []
  let rest = line
  while (Buffer.byteLength(rest.slice(0, bytes + 1)) > bytes) {
    const piece = startOf(rest, bytes)
    pieces.push(piece)
    rest = rest.slice(piece.length)
  }
  return [...pieces, rest]
}

/** As much of a page as fits a result, and where to go on. */
export function untrustedPart(source: string, text: string, startLine: number): ToolOutput {
  const lines = text.replace(/\n$/, '').split('\n').flatMap(piecesOf)
  if (startLine > lines.length)
    throw new ToolError(`The text ends at line ${lines.length}`, { advice: 'Give a lower start_line.' })
  const heading = [`Source: ${startOf(source, 8000)}`, '']
  const shown = fitting(heading.concat(lines.slice(startLine - 1)))
  const last = startLine - 1 + shown.length - heading.length
  const next = last < lines.length ? ` Go on with start_line=${last + 1}.` : ''
  return untrusted(
    shown.join('\n'),
    next || startLine > 1 ? `\n[Lines ${startLine}-${last} of ${lines.length}.${next}]` : '',
  )
}
