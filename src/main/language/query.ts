// What all queries to a language server share: choosing the server, running on it, and filtering what it finds.
import { extname } from 'node:path'
import type { Diagnostic } from 'vscode-languageserver-protocol'
import type { Findings, Place } from '../api/language'
import { formatSize, withheldNotes } from '../api/limits'
import { ToolError } from '../api/tool'
import { textFileAt } from '../workspace/edit-file'
import type { Editors } from '../workspace/editors'
import { isWithin, showPath } from '../workspace/paths'
import { documentAt, locate, type Stage } from '../workspace/stage'
import type { Session } from './client'
import { ServerEnded } from './connection'
import { MAX_SOURCE_BYTES } from './disk'
import type { LanguageProject, Pool } from './pool'
import { languageOf, serverFor, serversOf, type Server } from './servers'

const LIMIT_MS = 45_000

/** The tool call that a query is made for. */
export interface LanguageCaller {
  stage: Stage
  signal: AbortSignal
  editors?: Editors
  /** What the model may learn of a file that it did not name: its text, only that it has a match, or nothing. */
  visibilityOf: (path: string) => 'text' | 'place' | 'nothing'
  /** A quick test that picks out the files worth asking `visibilityOf` about, among all of a project's. */
  hasSecretName: (path: string) => boolean
}

export interface QueryContext extends LanguageCaller {
  pool: Pool
  project: LanguageProject
}

export interface Source {
  path: string
  shown: string
  text: string
}

export async function sourceAt({ stage }: QueryContext, given: string): Promise<Source> {
  const info = locate(stage, given)
  if (info.size > MAX_SOURCE_BYTES)
    throw new ToolError(`${info.shown} is over ${formatSize(MAX_SOURCE_BYTES)}, too large to analyse`, {
      advice: 'Use search_in_files.',
    })
  return { path: info.path, shown: info.shown, text: (await textFileAt(stage, info)).text }
}

export function serverOf({ project }: QueryContext, path: string): Server {
  const server = serverFor(serversOf(project.settings), path)
  if (server) return server
  throw new ToolError(`No language server is set up for ${extname(path) || 'such'} files`, {
    advice: 'The user can install one and name it in the languageServers setting. Meanwhile use search_in_files.',
  })
}

export const byServer = ({ project }: QueryContext, paths: string[]): Map<Server | undefined, string[]> => {
  const servers = serversOf(project.settings)
  return Map.groupBy(paths, (path) => serverFor(servers, path))
}

/** Runs `run` against the server. A server that ends meanwhile is started once more. */
export async function queryServer<Result>(
  { pool, project, stage, signal }: QueryContext,
  server: Server,
  run: (session: Session) => Promise<Result>,
): Promise<Result> {
  const staged = new Map<string, string>()
  for (const [path, bytes] of stage.unsaved ?? []) {
    const isServed = bytes && isWithin(stage.root, path) && languageOf(server, path)
    const document = isServed ? await documentAt(stage, path) : undefined
    if (document) staged.set(path, document.text)
  }
  for (const { path, after } of stage.pending.values()) {
    const document = after.kind === 'file' && languageOf(server, path) ? await documentAt(stage, path) : undefined
    if (document) staged.set(path, document.text)
  }
  const attempt = async (): Promise<Result> =>
    (await pool.get(project, server)).use({ signal, limitMs: LIMIT_MS, encoding: stage.encoding, staged }, run)
  return attempt().catch((error: unknown) => {
    if (error instanceof ServerEnded) return attempt()
    throw error
  })
}

/** Sorts places with real paths, and leaves of each what may be shown. `named` has been judged already. */
export function visibleFindings(
  { visibilityOf, stage }: LanguageCaller,
  found: Place[],
  named?: string,
  notes: string[] = [],
): Findings {
  const visibility = new Map(
    [...new Set(found.map(({ path }) => path))].map((path) => [path, path === named ? 'text' : visibilityOf(path)]),
  )
  const withheld = [...visibility.values()].filter((seen) => seen === 'nothing').length
  const places = [...new Map(found.map((place) => [JSON.stringify(place), place])).values()]
    .filter(({ path }) => visibility.get(path) !== 'nothing')
    .map(({ path, line, text }) => ({
      path: showPath(stage.root, path),
      line,
      text: visibility.get(path) === 'text' ? text : undefined,
    }))
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
  return { places, notes: [...notes, ...withheldNotes(withheld)] }
}

export const severityOf = ({ severity = 1 }: Diagnostic): 'error' | 'warning' | undefined =>
  (['error', 'warning'] as const)[severity - 1]

export const diagnosticText = ({ message }: Pick<Diagnostic, 'message'>): string =>
  (typeof message === 'string' ? message : message.value).replace(/\s+/g, ' ').slice(0, 500)
