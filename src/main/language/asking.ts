// What every question to a server shares.
import { extname } from 'node:path'
import type { Diagnostic } from 'vscode-languageserver-protocol'
import type { Findings, Place } from '../api/language'
import { formatSize } from '../api/limits'
import { ToolError } from '../api/tool'
import { withheldNotes } from '../api/withheld'
import { textFileAt } from '../workspace/edit-file'
import { showPath } from '../workspace/paths'
import { documentAt, locate, type Stage } from '../workspace/stage'
import type { Session } from './client'
import { ServerEnded } from './connection'
import { MAX_SOURCE_BYTES } from './disk'
import type { LanguageProject, Pool } from './pool'
import { languageOf, serverFor, serversOf, type Server } from './servers'

const LIMIT_MS = 45_000

/** The call that asks. */
export interface Asker {
  stage: Stage
  signal: AbortSignal
  /** What the model may learn of a file that it did not name: its text, only that it has a match, or nothing. */
  sees: (path: string) => 'text' | 'place' | 'nothing'
}

export interface Asking extends Asker {
  pool: Pool
  project: LanguageProject
}

export interface Source {
  path: string
  shown: string
  text: string
}

export async function sourceAt({ stage }: Asking, given: string): Promise<Source> {
  const info = locate(stage, given)
  if (info.size > MAX_SOURCE_BYTES)
    throw new ToolError(`${info.shown} is over ${formatSize(MAX_SOURCE_BYTES)}, too large to analyse`, {
      advice: 'Use search_in_files.',
    })
  return { path: info.path, shown: info.shown, text: (await textFileAt(stage, info)).text }
}

export function serverOf({ project }: Asking, path: string): Server {
  const server = serverFor(serversOf(project.settings), path)
  if (server) return server
  throw new ToolError(`No language server is set up for ${extname(path) || 'such'} files`, {
    advice: 'The user can install one and name it in the languageServers setting. Meanwhile use search_in_files.',
  })
}

export const byServer = ({ project }: Asking, paths: string[]): Map<Server | undefined, string[]> => {
  const servers = serversOf(project.settings)
  return Map.groupBy(paths, (path) => serverFor(servers, path))
}

/** A server that ends meanwhile gets one more start. */
export async function ask<Result>(
  { pool, project, stage, signal }: Asking,
  server: Server,
  run: (session: Session) => Promise<Result>,
): Promise<Result> {
  const staged = new Map<string, string>()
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
export function findings({ sees, stage }: Asker, found: Place[], named?: string, notes: string[] = []): Findings {
  const sight = new Map(
    [...new Set(found.map(({ path }) => path))].map((path) => [path, path === named ? 'text' : sees(path)]),
  )
  const withheld = [...sight.values()].filter((seen) => seen === 'nothing').length
  const places = [...new Map(found.map((place) => [JSON.stringify(place), place])).values()]
    .filter(({ path }) => sight.get(path) !== 'nothing')
    .map(({ path, line, text }) => ({
      path: showPath(stage.root, path),
      line,
      text: sight.get(path) === 'text' ? text : undefined,
    }))
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
  return { places, notes: [...notes, ...withheldNotes(withheld)] }
}

export const severityOf = ({ severity = 1 }: Diagnostic): 'error' | 'warning' | undefined =>
  (['error', 'warning'] as const)[severity - 1]

export const wordsOf = ({ message }: Diagnostic): string =>
  (typeof message === 'string' ? message : message.value).replace(/\s+/g, ' ').slice(0, 500)
