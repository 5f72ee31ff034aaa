// jsonc-parser's own removal takes the neighbours' comments along, and can break a list on one line or a trailing comma.
import { createScanner, findNodeAtLocation, parseTree, type Node } from 'jsonc-parser'

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset + length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** Leaves neither an empty line nor a double space. */
function cut(text: string, start: number, end: number): string {
  const before = text.slice(0, start)
  const after = text.slice(end)
  const trimmed = before.replace(/[ \t]+$/, '')
  const restOfLine = /^[ \t]*\r?\n/.exec(after)?.[0]
  if (!trimmed.endsWith('\n')) return /[[{]$/.test(before) ? before + after.replace(/^ +/, '') : trimmed + after
  return restOfLine ? trimmed + after.slice(restOfLine.length) : before + after.replace(/^ +/, '')
}

/** Takes one key or item, and its comma, out of JSON with comments. A missing one changes nothing. */
export function removeFromJson(text: string, path: (string | number)[]): string {
  const tree = parseTree(text, [], { allowTrailingComma: true })
  const value = tree && findNodeAtLocation(tree, path)
  if (!value) return text
  const node = value.parent?.type === 'property' ? value.parent : value
  const end = node.offset + node.length
  const without = (source: string, index: number): string => source.slice(0, index) + source.slice(index + 1)

  const own = commaAfter(text, node)
  if (own !== undefined) return cut(without(text, own), node.offset, end)
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const earlier = previous && commaAfter(text, previous)
  const rest = cut(text, node.offset, end)
  return earlier === undefined ? rest : without(rest, earlier)
}
