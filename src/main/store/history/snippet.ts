import type { Snippet } from '@shared/memory'
import { marksIn, type QueryOptions } from '../search/terms'

const BEFORE = 60
const LENGTH = 260

/** Where the most different words match close together. */
function bestStart(text: string, marks: Snippet['marks']): number {
  let best = { start: 0, words: 0 }
  marks.forEach(([start], index) => {
    const near = marks.slice(index, index + 20).filter(([, end]) => end <= start + LENGTH - BEFORE)
    const words = new Set(near.map((mark) => text.slice(...mark).toLowerCase())).size
    if (words > best.words || index === 0) best = { start, words }
  })
  return best.start
}

/** One line of the text, around its best match. */
export function snippetOf(whole: string, query: string, options: QueryOptions = {}): Snippet {
  const text = whole.replace(/\s+/g, ' ').trim()
  const marks = query ? marksIn(text, query, options) : []
  const outsidePair = (at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at)
  const from = text.length <= LENGTH ? 0 : outsidePair(Math.max(0, bestStart(text, marks) - BEFORE))
  const to = outsidePair(Math.min(text.length, from + LENGTH))
  const lead = from > 0 ? '…' : ''
  const moved = (at: number): number => Math.min(Math.max(at, from), to) - from + lead.length
  return {
    text: lead + text.slice(from, to) + (to < text.length ? '…' : ''),
    marks: marks.filter(([start, end]) => end > from && start < to).map(([start, end]) => [moved(start), moved(end)]),
  }
}
