// Language services. Whatever speaks the protocol or parses is loaded on first use.
import type { ChangeSet } from '../api/files'
import type { Language } from '../api/language'
import type { Asker } from './asking'
import { createPool, mayRun, type LanguageProject } from './pool'
import { programOf, serverFor, serversOf, type Server } from './servers'

export type { Asker, LanguageProject }

const IDLE_MS = 10 * 60_000
const TRIAL_MS = 20_000

export interface ProjectLanguages {
  for(asker: Asker): Language
  /** Call before `changes` land, and its answer after: that gives lines on the errors they made. Neither rejects. */
  watchErrors(changes: ChangeSet, asker: Asker): Promise<() => Promise<string[]>>
}

export interface ServerStatus {
  name: string
  extensions: string[]
  state: 'answers' | 'fails' | 'untrusted' | 'missing'
  /** A command, or the name of what to install. */
  install: string
}

export interface Languages {
  of(project: LanguageProject): ProjectLanguages
  /** Starts each that may run, since a program can be a stub that only says it is not installed. */
  status(project: LanguageProject): Promise<ServerStatus[]>
  close(): Promise<void>
}

export function createLanguages(idleMs = IDLE_MS): Languages {
  const pool = createPool(idleMs)
  return {
    close: () => pool.close(),
    of: (project) => ({
      for(asker) {
        const asking = { pool, project, ...asker }
        return {
          outline: async (path) => (await import('./symbols')).outline(asking, path),
          symbols: async (query, folder) => (await import('./symbols')).symbols(asking, query, folder),
          definitions: async (at) => (await import('./navigation')).definitions(asking, at),
          references: async (at) => (await import('./navigation')).references(asking, at),
          diagnostics: async (path) => (await import('./diagnostics')).diagnostics(asking, path),
          rename: async (at, newName) => (await import('./navigation')).rename(asking, at, newName),
        }
      },
      async watchErrors(changes, asker) {
        const servers = serversOf(project.settings)
        const served = servers.flatMap((server) => {
          if (!pool.running(project, server)) return []
          const paths = changes.map(({ path }) => path).filter((path) => serverFor(servers, path) === server)
          return paths.length > 0 ? [{ server, paths }] : []
        })
        if (served.length === 0) return () => Promise.resolve([])
        const moved = new Map(changes.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path]] : [])))
        return (await import('./new-errors')).watchErrors({ pool, project, ...asker }, served, moved)
      },
    }),
    async status(project) {
      const shelter = await project.shelter()
      const trial = { signal: new AbortController().signal, limitMs: TRIAL_MS, encoding: project.settings.encoding }
      async function stateOf(server: Server): Promise<ServerStatus['state']> {
        if (!programOf(server, shelter, project.root)) return 'missing'
        if (!mayRun(project, server)) return 'untrusted'
        const tried = pool.get(project, server).then((client) => client.use(trial, () => Promise.resolve()))
        return tried.then(
          () => 'answers',
          () => 'fails',
        )
      }
      return Promise.all(
        serversOf(project.settings).map(async (server) => {
          const { name, languages, install } = server
          return { name, extensions: Object.keys(languages), state: await stateOf(server), install }
        }),
      )
    },
  }
}
