// Outlines and the search for symbols: from a server where one runs, and from syntax otherwise.
import type * as TreeSitter from '@vscode/tree-sitter-wasm'
import type { DocumentSymbol, SymbolInformation } from 'vscode-languageserver-protocol'
import type { Findings, OutlineItem, Place } from '../api/language'
import { ToolError } from '../api/tool'
import { parserFor } from '../terminal/syntax'
import { locate, missing } from '../workspace/stage'
import { queryServer, byServer, visibleFindings, serverOf, sourceAt, type QueryContext } from './query'
import type { Session } from './client'
import { uriOf } from './connection'
import { sourceOf } from './disk'
import { filesWith } from './mentions'
import { grammarOf } from './grammars'

// A file's outline from its syntax alone, for when no server runs.

/** The grammars name their nodes alike: a kind, then a word for declaring. */
const DECLARES =
  /^(?:abstract_|generator_|public_|singleton_)?(class|function|method|constructor|interface|struct|union|enum|trait|impl|record|namespace|module|mod|type|const|static|var|variable|field|property|macro)(?:_alias|_signature)?(?:_(?:declaration|definition|item|spec|specifier|declarator|signature|elem))?$/
const NODE_WITH_LOCALS = /function|method|constructor|lambda|func_literal/

const hasGrammar = (path: string): boolean => grammarOf(path) !== undefined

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
    if (NODE_WITH_LOCALS.test(node.type) || (name && kind === 'field')) continue
    for (const child of node.namedChildren.toReversed())
      if (child) waiting.push({ node: child, depth: name ? depth + 1 : depth })
  }
  return items
}

/** Undefined for a language with no grammar here. */
async function outlineFromSyntax(path: string, text: string): Promise<OutlineItem[] | undefined> {
  const grammar = grammarOf(path)
  if (!grammar) return undefined
  const tree = (await parserFor(grammar)).parse(text)
  try {
    return tree ? itemsIn(tree.rootNode) : []
  } finally {
    tree?.delete()
  }
}

const MAX_FILES = 200
const KINDS =
  'file module namespace package class method property field constructor enum interface function variable constant string number boolean array object key null member struct event operator type'.split(
    ' ',
  )
const HAS_LOCALS = ['method', 'constructor', 'function']

function flatten(symbols: (DocumentSymbol | SymbolInformation)[], depth = 0): OutlineItem[] {
  const placed = symbols.map((symbol) => {
    const { start, end } = 'range' in symbol ? symbol.range : symbol.location.range
    const line = ('range' in symbol ? symbol.selectionRange.start : start).line + 1
    const item = { name: symbol.name, kind: KINDS[symbol.kind - 1] ?? 'symbol', line, endLine: end.line + 1, depth }
    const children = flatten(('children' in symbol && symbol.children) || [], depth + 1)
    return {
      item,
      children: HAS_LOCALS.includes(item.kind) ? children.filter(({ kind }) => HAS_LOCALS.includes(kind)) : children,
    }
  })
  return placed.sort((a, b) => a.item.line - b.item.line).flatMap(({ item, children }) => [item, ...children])
}

export async function outlineFromServer(session: Session, path: string): Promise<OutlineItem[]> {
  await session.open([path])
  if (session.textOf(path) === undefined) return []
  const params = { textDocument: { uri: uriOf(path) } }
  return flatten((await session.request<DocumentSymbol[] | null>('textDocument/documentSymbol', params)) ?? [])
}

/** All of `paths` must have the same server, or none. */
async function outlines(context: QueryContext, paths: string[]): Promise<{ all: OutlineItem[][]; notes: string[] }> {
  try {
    const all = await queryServer(context, serverOf(context, paths[0] ?? ''), async (session) => {
      await session.open(paths)
      const served = []
      for (const path of paths) served.push(await outlineFromServer(session, path))
      return served
    })
    return { all, notes: [] }
  } catch (error) {
    if (!(error instanceof ToolError) || !paths.some(hasGrammar)) throw error
    const all = []
    for (const path of paths)
      all.push((await outlineFromSyntax(path, (await sourceOf(path, context.stage.encoding)) ?? '')) ?? [])
    return { all, notes: [`[From syntax alone. ${error.message}]`] }
  }
}

export async function outline(
  context: QueryContext,
  given: string,
): Promise<{ items: OutlineItem[]; notes: string[] }> {
  const { all, notes } = await outlines(context, [(await sourceAt(context, given)).path])
  return { items: all.flat(), notes }
}

/** Servers search only the projects that they have loaded, so this outlines the files that hold the text. */
export async function symbols(context: QueryContext, query: string, given: string): Promise<Findings> {
  const folder = locate(context.stage, given)
  if (folder.kind !== 'folder') throw missing(folder)
  const places: Place[] = []
  const notes: string[] = []
  for (const [server, files] of byServer(context, await filesWith(context, folder.path, [query], 'part'))) {
    // Even a count of the secret files that match would tell what they hold.
    const shown = files
      .values()
      .filter((path) => (server ?? hasGrammar(path)) && context.visibilityOf(path) !== 'nothing')
    const paths = shown.take(MAX_FILES + 1).toArray()
    if (paths.length === 0) continue
    if (paths.length > MAX_FILES)
      notes.push(`[Only ${MAX_FILES} of the files with that text were looked at. Narrow the query or the path.]`)
    const found = await outlines(context, paths.slice(0, MAX_FILES)).catch((error: unknown) => {
      if (error instanceof ToolError) return { all: [], notes: [`[${error.message}]`] }
      throw error
    })
    notes.push(...found.notes)
    for (const [index, path] of paths.entries()) {
      const matching = found.all[index]?.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase())) ?? []
      places.push(...matching.map(({ kind, name, line }) => ({ path, line, text: `${kind} ${name}` })))
    }
  }
  // The folder has been judged, so what lies in it needs no further question.
  return visibleFindings({ ...context, visibilityOf: () => 'text' }, places, undefined, notes)
}
