import type { PatchHunk, TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { toLf } from './codec'
import { applyReplacements, lineReplacement, type Replacement } from './edit'
import { splitLines, startsOf } from './lines'
import { fold, refit } from './loose'
import { nameLines } from './match'
import { quoteNearest } from './near-miss'
import { parsePatch } from './patch-format'

const bare = (line: string): string => line.replace(/\r?\n?$/, '')
const sideOf = ({ lines }: PatchHunk, otherSign: string): string[] =>
  lines.filter(({ sign }) => sign !== otherSign).map(({ text }) => text)

function placesOf(lines: string[], wanted: string[]): number[] {
  return lines.flatMap((_, at) => (wanted.every((line, index) => lines[at + index] === line) ? at : []))
}

/** The line number decides only among exact matches; otherwise the text must lead to one place. */
function locate(lines: string[], wanted: string[], hints: number[], name: string): number {
  const fits = (at: number): boolean =>
    at >= 0 && at + wanted.length <= lines.length && wanted.every((line, index) => lines[at + index] === line)
  const hinted = hints.find(fits) ?? (lines.length + wanted.length === 0 ? 0 : undefined)
  if (hinted !== undefined) return hinted
  if (wanted.length === 0) throw new ToolError(`${name} has no context and no valid line number. Add context lines.`)

  const exact = placesOf(lines, wanted)
  const [place, ...others] = exact.length > 0 ? exact : placesOf(lines.map(fold), wanted.map(fold))
  if (place === undefined)
    throw new ToolError(`${name} does not match. ${quoteNearest(lines.join('\n'), wanted.join('\n'))}`)
  if (others.length === 0) return place
  throw new ToolError(
    `${name} matches at ${nameLines([place, ...others].map((at) => at + 1))}. Add more context lines.`,
  )
}

export function applyPatch(document: TextDocument, patch: string): TextDocument {
  const hunks = parsePatch(patch)
  if (/^\+\+\+ \/dev\/null\s.*\n?@@/m.test(patch)) throw new ToolError('This patch removes the file. Use remove_file.')
  if (document.text !== '' && /^--- \/dev\/null\s.*\n?\+\+\+ /m.test(patch)) {
    throw new ToolError('This patch creates the file, but it exists. Read it, then change what is there.')
  }
  return applyHunks(document, hunks)
}

export function applyHunks(document: TextDocument, hunks: PatchHunk[]): TextDocument {
  const { text } = document
  // Such a patch was made from the file's bytes by a program, for which only LF ends a line.
  const spellsLineEnds = hunks.some((hunk) => hunk.lines.some((line) => line.text.includes('\r')))
  const terminated = splitLines(spellsLineEnds ? document.raw : text)
  const [lines, starts] = [terminated.map(bare), startsOf(terminated.map(toLf))]

  let drift = 0
  const replacements = hunks.map((hunk, index): Replacement => {
    // `diff` shows a BOM as part of the first line.
    const [old, fresh] = [sideOf(hunk, '+'), sideOf(hunk, '-')].map((side) =>
      side.map((line, at) => (at === 0 ? line.replace(/^\ufeff/, '') : line)),
    ) as [string[], string[]]
    const written = old.map(bare)
    const at = locate(
      lines,
      written,
      hunk.hint === undefined ? [] : [hunk.hint + drift, hunk.hint],
      `Hunk ${index + 1}`,
    )
    drift = at - (hunk.hint ?? at)

    const [start = 0, end = 0] = [starts[at], starts[at + old.length]]
    const verbatim = spellsLineEnds && old.every((line, offset) => terminated[at + offset]?.replace(/\n$/, '') === line)
    const wanted = verbatim ? fresh : refit(lines.slice(at, at + old.length), written, fresh.map(bare), lines)
    const content = wanted.map((line) => `${line}\n`).join('')
    const { unterminated } = hunk
    if (!verbatim && !unterminated.old && !unterminated.new) return lineReplacement(text, start, end, content)
    return { start, end, verbatim, text: unterminated.new && end === text.length ? content.slice(0, -1) : content }
  })

  replacements.sort((a, b) => a.start - b.start)
  if (replacements.some(({ start }, index) => start < (replacements[index - 1]?.end ?? 0))) {
    throw new ToolError('Two hunks cover the same lines. Join them into one hunk.')
  }
  return applyReplacements(document, replacements)
}
