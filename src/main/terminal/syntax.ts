// Parses a line with tree-sitter's bash grammar, which loads on first use.
import type * as TreeSitter from '@vscode/tree-sitter-wasm'
import type { Line } from '../policy/shell/line'
import { EXPANSIONS, readTree, type Node } from '../policy/shell/tree'
import { parserFor } from './grammars'

const MAX_DEPTH = 400
// eslint-disable-next-line no-control-regex -- The grammar takes some of these for blanks, and bash does not.
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/

function copy(source: string, cursor: TreeSitter.TreeCursor, depth: number): Node {
  if (depth > MAX_DEPTH) throw new RangeError('The line is nested too deeply.')
  const { nodeType: type, nodeIsNamed: named, endIndex: end } = cursor
  let start = cursor.startIndex
  // Inside double quotes, the grammar counts the blanks before an expansion as part of it.
  while (start < end && (!named || EXPANSIONS.has(type)) && /[ \t\n]/.test(source.charAt(start))) start++
  const children: Node[] = []
  if (cursor.gotoFirstChild()) {
    do children.push(copy(source, cursor, depth + 1))
    while (cursor.gotoNextSibling())
    cursor.gotoParent()
  }
  return { type, named, start, end, children }
}

function parse(parser: TreeSitter.Parser, source: string): Line {
  const tree = parser.parse(source)
  if (!tree) return { steps: [], broken: true }
  const cursor = tree.walk()
  try {
    const line = readTree(source, copy(source, cursor, 0))
    return tree.rootNode.hasError || CONTROL.test(source) ? { ...line, broken: true } : line
  } catch (error) {
    if (error instanceof RangeError) return { steps: [], broken: true }
    throw error
  } finally {
    cursor.delete()
    tree.delete()
  }
}

async function load(): Promise<(source: string) => Line> {
  const parser = await parserFor('bash')
  // A command is read twice in a row: for its permissions, and for what undo must keep.
  let last: { source: string; line: Line } | undefined
  return (source) => (last = last?.source === source ? last : { source, line: parse(parser, source) }).line
}

let loading: ReturnType<typeof load> | undefined

export const bashParser = (): ReturnType<typeof load> => (loading ??= load())
