// Outlines and the search for symbols: from a server where one runs, and from syntax otherwise.
import type { DocumentSymbol, SymbolInformation } from 'vscode-languageserver-protocol'
import type { Findings, OutlineItem, Place } from '../api/language'
import { ToolError } from '../api/tool'
import { locate, missing } from '../workspace/stage'
import { ask, byServer, findings, serverOf, sourceAt, type Asking } from './asking'
import type { Session } from './client'
import { uriOf } from './connection'
import { filesWith, sourceOf } from './disk'
import { hasGrammar, parsedOutline } from './outline'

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

export async function servedOutline(session: Session, path: string): Promise<OutlineItem[]> {
  await session.open([path])
  if (session.textOf(path) === undefined) return []
  const params = { textDocument: { uri: uriOf(path) } }
  return flatten((await session.request<DocumentSymbol[] | null>('textDocument/documentSymbol', params)) ?? [])
}

/** Of files that have the same server, or none. */
async function outlines(asking: Asking, paths: string[]): Promise<{ all: OutlineItem[][]; notes: string[] }> {
  try {
    const all = await ask(asking, serverOf(asking, paths[0] ?? ''), async (session) => {
      await session.open(paths)
      const served = []
      for (const path of paths) served.push(await servedOutline(session, path))
      return served
    })
    return { all, notes: [] }
  } catch (error) {
    if (!(error instanceof ToolError) || !paths.some(hasGrammar)) throw error
    const all = []
    for (const path of paths)
      all.push((await parsedOutline(path, (await sourceOf(path, asking.stage.encoding)) ?? '')) ?? [])
    return { all, notes: [`[From syntax alone. ${error.message}]`] }
  }
}

export async function outline(asking: Asking, given: string): Promise<{ items: OutlineItem[]; notes: string[] }> {
  const { all, notes } = await outlines(asking, [(await sourceAt(asking, given)).path])
  return { items: all.flat(), notes }
}

/** Servers search only the projects that they have loaded, so this outlines the files that hold the text. */
export async function symbols(asking: Asking, query: string, given: string): Promise<Findings> {
  const folder = locate(asking.stage, given)
  if (folder.kind !== 'folder') throw missing(folder)
  const places: Place[] = []
  const notes: string[] = []
  for (const [server, files] of byServer(asking, await filesWith(folder.path, [query], 'part', asking.signal))) {
    const paths = server ? files : files.filter(hasGrammar)
    if (paths.length === 0) continue
    if (paths.length > MAX_FILES)
      notes.push(
        `[Only ${MAX_FILES} of ${paths.length} files with that text were looked at. Narrow the query or the path.]`,
      )
    const found = await outlines(asking, paths.slice(0, MAX_FILES)).catch((error: unknown) => {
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
  const sees: Asking['sees'] = (path) => (asking.sees(path) === 'nothing' ? 'nothing' : 'text')
  return findings({ ...asking, sees }, places, undefined, notes)
}
