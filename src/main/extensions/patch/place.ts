// This format has no line numbers. A chunk lies after its anchors and after the chunk before it.
import { ToolError, type PatchHunk } from '../../api'
import type { Chunk } from './format'

function lineAfter(lines: string[], anchor: string, from: number): number {
  const later = lines.map((line, index) => (index >= from ? line.trim() : undefined))
  const exact = later.indexOf(anchor)
  const at = exact >= 0 ? exact : later.findIndex((line) => line?.startsWith(anchor))
  return at < 0 ? -1 : at + 1
}

/** Where that leaves a choice, a hunk gets no hint, and the matching refuses it as ambiguous. */
export function hunksOf(text: string, chunks: Chunk[]): PatchHunk[] {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n')
  let cursor = 0
  return chunks.map(({ anchors, lines: body, endsFile }, position) => {
    const old = body.filter(({ sign }) => sign !== '+').map((line) => line.text)
    let isAnchored = false
    for (const anchor of anchors) {
      const after = lineAfter(lines, anchor, cursor)
      const first = lineAfter(lines, anchor, 0)
      if (first < 0 && old.length === 0)
        throw new ToolError(`No line reads ${JSON.stringify(anchor)}. Copy the line after "@@" from the file.`)
      isAnchored = after >= 0 || (first >= 0 && old.length === 0)
      if (after >= 0) cursor = after
      // It lies above: the chunk before is under the same anchor, or the chunks are out of order.
      else if (first >= 0 && !chunks[position - 1]?.anchors.includes(anchor)) cursor = first
    }
    // Models often repeat the anchor as the first line of context.
    const from = isAnchored ? cursor - 1 : cursor
    const places = lines.flatMap((_, at) =>
      at >= from && old.every((line, index) => lines[at + index] === line) ? at : [],
    )

    let hint: number | undefined
    if (endsFile || (old.length === 0 && !isAnchored)) hint = lines.length - old.length
    else if (old.length === 0) hint = cursor
    else if (isAnchored || places.length === 1) hint = places[0]
    if (hint !== undefined) cursor = hint + old.length
    return { hint, lines: body, unterminated: { old: false, new: false } }
  })
}
