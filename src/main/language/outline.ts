// A file's outline from its syntax alone, for when no server runs.
import { extname } from 'node:path'
import type * as TreeSitter from '@vscode/tree-sitter-wasm'
import type { OutlineItem } from '../api/language'
import { parserFor } from '../terminal/grammars'

const GRAMMARS = {
  typescript: '.ts .mts .cts',
  tsx: '.tsx',
  javascript: '.js .mjs .cjs .jsx',
  python: '.py .pyi',
  go: '.go',
  rust: '.rs',
  cpp: '.c .h .cc .cpp .cxx .hh .hpp .hxx',
  java: '.java',
  'c-sharp': '.cs',
  ruby: '.rb',
  php: '.php',
  bash: '.sh .bash',
}

/** The grammars name their nodes alike: a kind, then a word for declaring. */
const DECLARES =
  /^(?:abstract_|generator_|public_|singleton_)?(class|function|method|constructor|interface|struct|union|enum|trait|impl|record|namespace|module|mod|type|const|static|var|variable|field|property|macro)(?:_alias|_signature)?(?:_(?:declaration|definition|item|spec|specifier|declarator|signature|elem))?$/
const HAS_LOCALS = /function|method|constructor|lambda|func_literal/

const grammarOf = (path: string): string | undefined =>
  Object.entries(GRAMMARS).find(([, ends]) => ends.split(' ').includes(extname(path).toLowerCase()))?.[0]

export const hasGrammar = (path: string): boolean => grammarOf(path) !== undefined

function nameOf(node: TreeSitter.Node): string | undefined {
  // In C, `struct a` with no body is a use.
  if (node.type.endsWith('_specifier') && !node.childForFieldName('body')) return undefined
  const inner = node.childForFieldName('declarator')
  if (inner) return nameOf(inner) ?? inner.text
  const field = node.type === 'impl_item' ? 'type' : 'name'
  return (node.childForFieldName(field) ?? node.childForFieldName('property'))?.text
}

function itemsIn(root: TreeSitter.Node): OutlineItem[] {
  const items: OutlineItem[] = []
  const waiting = [{ node: root, depth: 0 }]
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { node, depth } = next
    const kind = DECLARES.exec(node.type)?.[1]
    const name = kind && nameOf(node)
    if (name) items.push({ name, kind, depth, line: node.startPosition.row + 1, endLine: node.endPosition.row + 1 })
    if (HAS_LOCALS.test(node.type) || (name && kind === 'field')) continue
    for (const child of node.namedChildren.toReversed())
      if (child) waiting.push({ node: child, depth: name ? depth + 1 : depth })
  }
  return items
}

/** Undefined for a language with no grammar here. */
export async function parsedOutline(path: string, text: string): Promise<OutlineItem[] | undefined> {
  const grammar = grammarOf(path)
  if (!grammar) return undefined
  const tree = (await parserFor(grammar)).parse(text)
  try {
    return tree ? itemsIn(tree.rootNode) : []
  } finally {
    tree?.delete()
  }
}
