// The errors and warnings in files, and which errors a change has added.
import type { Findings, Place } from '../api/language'
import { counted } from '../api/limits'
import { ToolError } from '../api/tool'
import { showPath } from '../workspace/paths'
import { assertFile, locate } from '../workspace/stage'
import {
  queryServer,
  byServer,
  visibleFindings,
  serverOf,
  severityOf,
  sourceAt,
  diagnosticText,
  type QueryContext,
} from './query'
import { ownFiles } from './disk'
import { editorProblems } from './editor-diagnostics'
import { importersOf } from './importers'
import { redactSecrets } from './redaction'
import { languageOf, type Server } from './servers'

const MAX_FILES = 300

async function problemsIn(context: QueryContext, server: Server, paths: string[]): Promise<Place[]> {
  return [...(await queryServer(context, server, (session) => session.diagnostics(paths)))].flatMap(([path, all]) =>
    all
      .filter(severityOf)
      .map((one) => ({ path, line: one.range.start.line + 1, text: `${severityOf(one)}: ${diagnosticText(one)}` })),
  )
}

/** The places have real paths, and have not been judged. */
async function serverProblems(context: QueryContext, given: string): Promise<Findings> {
  const folder = locate(context.stage, given)
  if (folder.kind !== 'folder') {
    const { path } = await sourceAt(context, given)
    return { places: await problemsIn(context, serverOf(context, path), [path]), notes: [] }
  }
  const places: Place[] = []
  const notes: string[] = []
  const failures: string[] = []
  for (const [server, paths] of byServer(context, await ownFiles(folder.path, context.signal))) {
    if (!server) continue
    try {
      places.push(...(await problemsIn(context, server, paths.slice(0, MAX_FILES))))
      const part = paths.length > MAX_FILES ? `only ${MAX_FILES} of ` : ''
      notes.push(`[${server.name} checked ${part}${counted(paths.length, 'file')}.${part && ' Narrow the path.'}]`)
    } catch (error) {
      if (!(error instanceof ToolError)) throw error
      failures.push(error.message)
    }
  }
  if (notes.length > 0) return { places, notes: [...notes, ...failures.map((text) => `[${text}]`)] }
  throw new ToolError(
    failures.join('\n') ||
      `No file under ${folder.shown} has a language server. The user can install one and name it in the languageServers setting.`,
  )
}

export async function diagnostics(context: QueryContext, given: string): Promise<Findings> {
  const top = locate(context.stage, given)
  if (top.kind !== 'folder') assertFile(top)
  const fromEditor = await editorProblems(context, top)
  const { places, notes } = await serverProblems(context, given).catch((error: unknown): Findings => {
    if (!fromEditor.hasAnswered || !(error instanceof ToolError)) throw error
    return { places: [], notes: [`[Only the editor was asked: ${error.reason}]`] }
  })
  const all = await redactSecrets(context, [...places, ...fromEditor.beside(places)])
  return visibleFindings(context, all, top.path, [...notes, ...fromEditor.notes])
}

// The errors that a change made: those after it, less those before it.

const LIMIT_MS = 4000
const MAX_WATCHED_FILES = 20
const MAX_SHOWN = 20

interface Problem {
  path: string
  line: number
  message: string
  source: string
}

/** Lines move, so an error is first known by the text of its line, and then by its message alone. */
function added(before: Problem[], after: Problem[]): Problem[] {
  const old = [...before]
  const unmatched = (bySource: boolean) => (problem: Problem) => {
    const index = old.findIndex(
      ({ path, message, source }) =>
        path === problem.path && message === problem.message && (!bySource || source === problem.source),
    )
    if (index >= 0) old.splice(index, 1)
    return index < 0
  }
  return after.filter(unmatched(true)).filter(unmatched(false))
}

async function watch(
  context: QueryContext,
  server: Server,
  changed: string[],
  moved: Map<string, string>,
): Promise<() => Promise<string[]>> {
  const { pool, project, stage, signal, visibilityOf } = context
  let checked: string[] | undefined
  async function withImporters(limit: AbortSignal): Promise<string[]> {
    const importers = await importersOf({ pool, project, signal: limit }, changed.slice(0, MAX_WATCHED_FILES))
    return new Set([...changed, ...importers])
      .values()
      .filter((path) => languageOf(server, path) && visibilityOf(path) === 'text')
      .take(MAX_WATCHED_FILES)
      .toArray()
  }
  async function errors(): Promise<Problem[]> {
    const client = await pool.get(project, server)
    return client.use({ signal, limitMs: LIMIT_MS, encoding: stage.encoding }, async (session) => {
      checked ??= await withImporters(AbortSignal.any([signal, AbortSignal.timeout(LIMIT_MS)]))
      return [...(await session.diagnostics(checked))].flatMap(([path, diagnostics]) => {
        const lines = session.textOf(path)?.split('\n') ?? []
        return diagnostics
          .filter((diagnostic) => severityOf(diagnostic) === 'error')
          .map((diagnostic) => {
            const { line } = diagnostic.range.start
            return { path, line: line + 1, message: diagnosticText(diagnostic), source: lines[line]?.trim() ?? '' }
          })
      })
    })
  }

  // Whatever happens to a server, the edit stands.
  const before = await errors().catch(() => undefined)
  return async () => {
    const after = before && (await errors().catch(() => undefined))
    if (!before || !after) return [`[Not checked for errors: ${server.name} did not answer in time.]`]
    const made = added(
      before.map((problem) => ({ ...problem, path: moved.get(problem.path) ?? problem.path })),
      after,
    )
    if (made.length === 0) return []
    const places = made.slice(0, MAX_SHOWN).map(({ path, line, message }) => ({ path, line, text: message }))
    const shown = await redactSecrets(context, places).catch(() => undefined)
    if (!shown) return ['[There are new errors. Use get_diagnostics.]']
    return [
      'New errors:',
      ...shown.map(({ path, line, text = '' }) => `${showPath(stage.root, path)}:${line}: ${text}`),
      ...(made.length > MAX_SHOWN ? [`[${made.length - MAX_SHOWN} more. Use get_diagnostics.]`] : []),
    ]
  }
}

export async function watchErrors(
  context: QueryContext,
  served: { server: Server; paths: string[] }[],
  /** New paths by old ones: a file takes its errors along. */
  moved: Map<string, string>,
): Promise<() => Promise<string[]>> {
  const watches = await Promise.all(served.map(({ server, paths }) => watch(context, server, paths, moved)))
  return async () => (await Promise.all(watches.map((finish) => finish()))).flat()
}
