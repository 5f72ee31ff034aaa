// Works out what a command on the read-only list would be given, where its words are not all literal.
import { expandGlob } from './globs'
import { isKnown, type Facts, type Word } from './line'
import { isListed, readingOf } from './read-only'
import type { Reading } from './reading'
import { expanded } from './reads'

/** No file has this name, so it shows where a glob's matches would land among the arguments. */
const MARK = '\0'
/** Whatever this matches selects some of the same files. */
const INCLUDES_BY_ENDING = /^--include=\*\.\w+$/

/** A text that the program would treat like the word's real value. */
function standIn(facts: Facts, name: string, word: Word, at: number): string | undefined {
  if (isKnown(word)) return expanded(facts, word)
  if (word.kind === 'pipe') return '/dev/null'
  if (name === 'grep' && word.pattern !== undefined && INCLUDES_BY_ENDING.test(word.text)) return word.text
  const isPrinted = name === 'echo' || (name === 'printf' && at > 0)
  return (word.holds && isPrinted) || (word.holds === 'status' && /^(test|\[|exit)$/.test(name)) ? '0' : undefined
}

/** `hasGlobs` means that the reading holds only while the folders stay as they are. */
export function readingIn(facts: Facts, folder: string, words: Word[]): (Reading & { hasGlobs: boolean }) | undefined {
  const [first, ...args] = words
  if (first?.kind !== 'literal' || !isListed(first.text)) return undefined
  const given = [first.text]
  const marked = [first.text]
  const marks: string[] = []
  const touched: string[] = []
  let hasGlobs = false
  for (const [at, word] of args.entries()) {
    const text = standIn(facts, first.text, word, at)
    if (text !== undefined) {
      given.push(text)
      marked.push(text)
      continue
    }
    const expansion = word.pattern === undefined ? undefined : expandGlob(facts, folder, word.pattern)
    if (!expansion || (expansion.isExpanded && expansion.words.some((name) => name.startsWith('-')))) return undefined
    hasGlobs = true
    given.push(...expansion.words)
    touched.push(...expansion.touched)
    if (expansion.isExpanded) marks.push(MARK + at)
    marked.push(...(expansion.isExpanded ? [MARK + at] : expansion.words))
  }
  // The locale decides the order of matches, so none may land where it would be a script, a pattern or a flag's value.
  const places = first.text === 'echo' || marks.length === 0 ? marks : readingOf(marked)?.paths
  const reading = marks.every((mark) => places?.includes(mark)) ? readingOf(given) : undefined
  return reading && { ...reading, touched: [...touched, ...(reading.touched ?? [])], hasGlobs }
}
