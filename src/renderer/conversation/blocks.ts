const fenceLine = /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})(.*)$/s
const listItem = /^(?:[-*+]|\d+[.)])(?:\s|$)/
const definition = /^ {0,3}\[[^\]]+\]:\s/

/** Cuts Markdown where its parts parse alone as they would together, so that a growing text reparses only its end. */
export function splitBlocks(text: string): string[] {
  const blocks: string[] = []
  let start = 0
  let at = 0
  let afterBlank = false
  let inList = false
  let fence: string | undefined
  for (const line of text.split('\n')) {
    const [, marks, rest = ''] = fenceLine.exec(line) ?? []
    if (fence) {
      if (marks?.startsWith(fence) && !rest.trim()) fence = undefined
    } else {
      // A footnote or a link's definition is used from other blocks.
      if (definition.test(line)) return [text]
      const isItem = listItem.test(line)
      if (afterBlank && /^\S/.test(line) && !(inList && isItem)) {
        blocks.push(text.slice(start, at))
        start = at
        inList = false
      }
      inList ||= isItem
      if (marks && !rest.includes('`')) fence = marks
    }
    afterBlank = !line.trim()
    at += line.length + 1
  }
  return [...blocks, text.slice(start)]
}
