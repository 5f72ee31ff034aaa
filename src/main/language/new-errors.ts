// The errors that a change made: those after it, less those before it.
import { basename, dirname, parse } from 'node:path'
import { showPath } from '../workspace/paths'
import { severityOf, wordsOf, type Asking } from './asking'
import { filesWith } from './disk'
import { languageOf, type Server } from './servers'

const LIMIT_MS = 4000
const MAX_FILES = 20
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

/** The name by which other files import this one. */
function moduleName(path: string): string {
  const { name, ext } = parse(path)
  return ext === '.go' || ['index', '__init__', 'mod'].includes(name) ? basename(dirname(path)) : name
}

async function watch(
  asking: Asking,
  server: Server,
  changed: string[],
  moved: Map<string, string>,
): Promise<() => Promise<string[]>> {
  const { pool, project, stage, signal, sees } = asking
  let checked: string[] | undefined
  async function withUsers(limit: AbortSignal): Promise<string[]> {
    const names = [...new Set(changed.slice(0, MAX_FILES).map(moduleName))]
    const paths = new Set([...changed, ...(await filesWith(project.root, names, 'word', limit))])
    return [...paths]
      .filter((path) => languageOf(server, path))
      .slice(0, MAX_FILES)
      .filter((path) => sees(path) === 'text')
  }
  async function errors(): Promise<Problem[]> {
    const client = await pool.get(project, server)
    return client.use({ signal, limitMs: LIMIT_MS, encoding: stage.encoding }, async (session) => {
      checked ??= await withUsers(AbortSignal.any([signal, AbortSignal.timeout(LIMIT_MS)]))
      return [...(await session.diagnostics(checked))].flatMap(([path, diagnostics]) => {
        const lines = session.textOf(path)?.split('\n') ?? []
        return diagnostics
          .filter((diagnostic) => severityOf(diagnostic) === 'error')
          .map((diagnostic) => {
            const { line } = diagnostic.range.start
            return { path, line: line + 1, message: wordsOf(diagnostic), source: lines[line]?.trim() ?? '' }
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
    return [
      'New errors:',
      ...made.slice(0, MAX_SHOWN).map(({ path, line, message }) => `${showPath(stage.root, path)}:${line}: ${message}`),
      ...(made.length > MAX_SHOWN ? [`[${made.length - MAX_SHOWN} more. Use get_diagnostics.]`] : []),
    ]
  }
}

export async function watchErrors(
  asking: Asking,
  served: { server: Server; paths: string[] }[],
  /** New paths by old ones: a file takes its errors along. */
  moved: Map<string, string>,
): Promise<() => Promise<string[]>> {
  const watches = await Promise.all(served.map(({ server, paths }) => watch(asking, server, paths, moved)))
  return async () => (await Promise.all(watches.map((finish) => finish()))).flat()
}
