import { startOf } from '../../api/limits'
import { fold } from './loose'

const MAX_COMPARED_LINES = 40
const MAX_QUOTED_BYTES = 400
const CONTEXT = 2

const wordsOf = (line: string): Set<string> =>
  new Set(
    fold(line)
      .toLowerCase()
      .match(/[a-z\d]+|\S/gu),
  )

/** Quotes the lines of `text` that are most like `wanted`. This only informs the model; it never picks a match. */
export function quoteNearest(text: string, wanted: string): string {
  const lines = text.replace(/\n$/, '').split('\n')
  const wantedLines = wanted.replace(/^\n+|\n+$/g, '').split('\n')
  const compared = wantedLines.slice(0, MAX_COMPARED_LINES).map(wordsOf)

  const scores = new Float64Array(lines.length)
  lines.forEach((line, index) => {
    const words = wordsOf(line)
    compared.forEach((others, offset) => {
      let shared = 0
      for (const word of others) if (words.has(word)) shared++
      const start = Math.max(0, index - offset)
      if (shared > 0) scores[start] = (scores[start] ?? 0) + shared / (words.size + others.size - shared)
    })
  })
  const best = scores.reduce((leader, score, index) => (score > (scores[leader] ?? 0) ? index : leader), 0)
  if (!scores[best]) return 'Nothing in the file is like it. Read the file and copy the text from there.'

  const from = Math.max(0, best - CONTEXT)
  const quoted = lines
    .slice(from, best + Math.min(wantedLines.length, 2 * MAX_COMPARED_LINES) + CONTEXT)
    .map((line, index) => `${from + index + 1}\t${startOf(line, MAX_QUOTED_BYTES)}`)
  return `The nearest lines are these. Copy the text exactly, without the numbers:\n${quoted.join('\n')}`
}
