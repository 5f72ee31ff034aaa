// From a name on a line to its definition, its uses, and the edits that rename it.
import { sep } from 'node:path'
import type { Location, LocationLink, Position, Range, TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol'
import type { Findings, Place, RenamedFile, SymbolAt } from '../api/language'
import { ToolError } from '../api/tool'
import { escapeRegex } from '../base/escape-regex'
import { isWithin, showPath } from '../workspace/paths'
import { splitLines, startsOf } from '../workspace/text/lines'
import { queryServer, visibleFindings, serverOf, sourceAt, type QueryContext, type Source } from './query'
import { pathOf, type Session } from './client'
import { uriOf } from './connection'
import { sourceOf } from './disk'
import { filesWith } from './mentions'
import { languageOf } from './servers'
import { outlineFromServer } from './symbols'

const MAX_MENTIONS = 1000
const MAX_SOURCE_LINES = 60
const MAX_LINE_LENGTH = 300

interface Definition {
  path: string
  name: Range
  whole?: Range
}

interface Target {
  session: Session
  path: string
  name: string
  position: Position
  definitions: Definition[]
}

const paramsOf = (path: string, position: Position): object => ({ textDocument: { uri: uriOf(path) }, position })
const isLibrary = (path: string): boolean => /^(node_modules|site-packages)$/m.test(path.replaceAll(sep, '\n'))

/** Finds a symbol on its line, in the UTF-16 units that servers count. For `a.b` it gives the place of `b`. */
function positionsOf({ text, shown }: Source, { line, symbol }: SymbolAt): { name: string; positions: Position[] } {
  const name =
    symbol
      .trim()
      .replace(/\(\)$/, '')
      .split(/\.|::|->/)
      .at(-1) || symbol
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${escapeRegex(name)}(?![\\p{ID_Continue}$])`, 'gu')
  const lines = text.split('\n')
  const positions = [...(lines[line - 1] ?? '').matchAll(word)].map(({ index }) => ({
    line: line - 1,
    character: index,
  }))
  if (positions.length > 0) return { name, positions }
  const others = lines.flatMap((other, index) => (other.search(word) < 0 ? [] : index + 1))
  const nearest = others.sort((a, b) => Math.abs(a - line) - Math.abs(b - line)).slice(0, 5)
  const advice = nearest.length > 0 ? `It is on line ${nearest.join(', ')}.` : 'Find it with search_in_files.'
  throw new ToolError(`${name} is not on line ${line} of ${shown}`, { advice })
}

async function definitionsAt(session: Session, path: string, position: Position): Promise<Definition[]> {
  type Answer = Location | (Location | LocationLink)[] | null
  const answer = await session.request<Answer>('textDocument/definition', paramsOf(path, position))
  return [answer ?? []].flat().flatMap((found) => {
    const target = pathOf('uri' in found ? found.uri : found.targetUri)
    if (!target) return []
    return 'uri' in found
      ? { path: target, name: found.range }
      : { path: target, name: found.targetSelectionRange, whole: found.targetRange }
  })
}

async function withTarget<Result>(
  context: QueryContext,
  at: SymbolAt,
  run: (target: Target) => Promise<Result>,
): Promise<Result> {
  const source = await sourceAt(context, at.path)
  const { path } = source
  const server = serverOf(context, path)
  const { name, positions } = positionsOf(source, at)
  return queryServer(context, server, async (session) => {
    await session.open([path])
    // The first occurrence may lie in a string or a comment.
    for (const position of positions) {
      const definitions = await definitionsAt(session, path, position)
      if (definitions.length > 0) return run({ session, path, name, position, definitions })
    }
    return run({ session, path, name, position: positions[0] as Position, definitions: [] })
  })
}

/** A server knows nothing of a file outside its loaded projects until it is opened. Gives whether all were. */
async function openMentions(context: QueryContext, { session, path, name }: Target): Promise<boolean> {
  const server = serverOf(context, path)
  const all = await filesWith(context, context.project.root, [name], 'word')
  const paths = all.filter((other) => languageOf(server, other))
  await session.open(paths.slice(0, MAX_MENTIONS))
  return paths.length <= MAX_MENTIONS
}

async function linesOf({ stage }: QueryContext, session: Session, path: string): Promise<string[]> {
  return (session.textOf(path) ?? (await sourceOf(path, stage.encoding)) ?? '').split('\n')
}

export const definitions = (context: QueryContext, at: SymbolAt): Promise<Findings> =>
  withTarget(context, at, async ({ session, path: named, definitions: found }) => {
    const places: Place[] = []
    for (const { path, name, whole } of found) {
      const line = name.start.line + 1
      const last = whole
        ? whole.end.line + 1
        : ((await outlineFromServer(session, path).catch(() => [])).find((item) => item.line === line)?.endLine ?? line)
      const source = (await linesOf(context, session, path))
        .slice(line - 1, Math.min(last, line - 1 + MAX_SOURCE_LINES))
        .map((text) => text.slice(0, MAX_LINE_LENGTH))
      if (last - line >= MAX_SOURCE_LINES) source.push(`[It goes on to line ${last}.]`)
      places.push({ path, line, text: source.join('\n') })
    }
    return visibleFindings(context, places, named)
  })

export const references = (context: QueryContext, at: SymbolAt): Promise<Findings> =>
  withTarget(context, at, async (target) => {
    const { session, path: named, position } = target
    const isWhole = await openMentions(context, target)
    const params = { ...paramsOf(named, position), context: { includeDeclaration: true } }
    const found = (await session.request<Location[] | null>('textDocument/references', params)) ?? []
    const places: Place[] = []
    for (const [path, uses] of Map.groupBy(found, ({ uri }) => pathOf(uri))) {
      if (!path) continue
      const lines = await linesOf(context, session, path)
      for (const { line } of uses.map(({ range }) => range.start))
        places.push({ path, line: line + 1, text: lines[line]?.trim().slice(0, MAX_LINE_LENGTH) })
    }
    const partial = `[Over ${MAX_MENTIONS} files hold that name, so uses outside this file's project may be missing.]`
    return visibleFindings(context, places, named, isWhole ? [] : [partial])
  })

function editsOf(edit: WorkspaceEdit | null): [string, TextEdit[]][] {
  const byUri =
    edit?.documentChanges?.map((change): [string, TextEdit[]] => {
      if ('edits' in change) return [change.textDocument.uri, change.edits.filter((one) => 'newText' in one)]
      throw new ToolError('This rename would move files', {
        advice: 'Nothing was changed. Use move_path and edit the imports.',
      })
    }) ?? Object.entries(edit?.changes ?? {})
  // One file may be known by two names, through a link.
  return [...Map.groupBy(byUri, ([uri]) => pathOf(uri) ?? uri)].map(([path, entries]) => [
    path,
    [...new Map(entries.flatMap(([, edits]) => edits).map((one) => [JSON.stringify(one), one])).values()],
  ])
}

function applied(text: string, edits: TextEdit[]): string {
  const starts = startsOf(splitLines(text))
  const offsetOf = ({ line, character }: Position): number => (starts[line] ?? text.length) + character
  let result = ''
  let done = 0
  for (const { range, newText } of edits.toSorted((a, b) => offsetOf(a.range.start) - offsetOf(b.range.start))) {
    if (offsetOf(range.start) < done)
      throw new ToolError('The language server gave edits that overlap', {
        advice: 'Nothing was changed. Use search_in_files.',
      })
    result += text.slice(done, offsetOf(range.start)) + newText
    done = offsetOf(range.end)
  }
  return result + text.slice(done)
}

/** At a use of an import, a server would only add an alias. The definition is what is meant. */
async function originOf(
  { project }: QueryContext,
  { session, path, name, position, definitions: [first] }: Target,
): Promise<object> {
  if (!first || !isWithin(project.root, first.path) || isLibrary(first.path)) return paramsOf(path, position)
  await session.open([first.path])
  const declared = (await definitionsAt(session, path, position))[0] ?? first
  const { start, end } = declared.name
  const text = session.textOf(declared.path)?.split('\n')[start.line]?.slice(start.character, end.character)
  return text === name ? paramsOf(declared.path, start) : paramsOf(path, position)
}

export const rename = (context: QueryContext, at: SymbolAt, newName: string): Promise<RenamedFile[]> =>
  withTarget(context, at, async (target) => {
    const { session } = target
    if (!(await openMentions(context, target)))
      throw new ToolError(`Over ${MAX_MENTIONS} files hold that name, too many for one rename`, {
        advice: 'Nothing was changed.',
      })
    const params = { ...(await originOf(context, target)), newName }
    const edits = async (): Promise<[string, TextEdit[]][]> =>
      editsOf(await session.request<WorkspaceEdit | null>('textDocument/rename', params))
    // Columns hold only for a text that we sent: a server may read a BOM or an encoding in its own way.
    await session.open((await edits()).map(([path]) => path))
    return (await edits()).map(([path, own]) => {
      const before = session.textOf(path)
      if (before !== undefined && !isLibrary(showPath(context.project.root, path)))
        return {
          path,
          before,
          after: applied(before, own),
          count: own.length,
          needsRead: path !== target.path && context.visibilityOf(path) !== 'text',
        }
      throw new ToolError(
        `The rename reaches ${showPath(context.project.root, path)}, a library or a file that cannot be analysed`,
        { advice: 'Nothing was changed.' },
      )
    })
  })
