import type { PatchHunk, TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { toLf } from './codec'
import { applyReplacements, lineReplacement, type Replacement } from './edit'
import { splitLines, startsOf } from './lines'
import { refit } from './loose'
import { parsePatch } from './patch-format'
import { placer } from './place'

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

  const place = placer(lines)
  const replacements = hunks.map((hunk, index): Replacement => {
    // `diff` shows a BOM as part of the first line.
    const [old, fresh] = [sideOf(hunk, '+'), sideOf(hunk, '-')].map((side) =>
      side.map((line, at) => (at === 0 ? line.replace(/^\ufeff/, '') : line)),
    ) as [string[], string[]]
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
