// A formatter changes lines without changing what they say, so beside one, edits are compared word by word.
import { hunksOf } from './lines'
import { carrier } from './merge'

/** Leaves out what formatters add and remove: space, quotes, semicolons, commas and parentheses. */
const tokensOf = (text: string): string[] =>
  (text.match(/\d[\w.]*|[\p{L}\p{N}_$]+|[^\s'"`;,()]/gu) ?? []).map((token) => `${token}\n`)

/** Whether going from `theirs` to `result` changes the same words as going from `base` to `ours`, and no others. */
export function isSameEdit(texts: Record<'base' | 'ours' | 'theirs' | 'result', string>): boolean {
  const base = tokensOf(texts.base)
  const ours = tokensOf(texts.ours)
  const theirs = tokensOf(texts.theirs)
  const carry = carrier(base, ours, theirs)
  // With new words right before the place, the text that matches may belong to another statement.
  const afterNewWords = new Set(
    hunksOf(base, theirs)
      .filter(({ newStart, newEnd }) => /[\p{L}\p{N}]/u.test(theirs.slice(newStart, newEnd).join('')))
      .map(({ end }) => end),
  )
  let merged = ''
  let position = 0
  for (const hunk of hunksOf(base, ours)) {
    const place = carry(hunk)
    if (typeof place === 'string' || afterNewWords.has(hunk.start)) return false
    merged += theirs.slice(position, place.start).join('') + ours.slice(hunk.newStart, hunk.newEnd).join('')
    position = place.end
  }
  return merged + theirs.slice(position).join('') === tokensOf(texts.result).join('')
}
