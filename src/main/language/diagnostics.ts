import type { Findings, Place } from '../api/language'
import { counted } from '../api/limits'
import { ToolError } from '../api/tool'
import { locate } from '../workspace/stage'
import { ask, byServer, findings, serverOf, severityOf, sourceAt, wordsOf, type Asking } from './asking'
import { ownFiles } from './disk'
import type { Server } from './servers'

const MAX_FILES = 300

async function problemsIn(asking: Asking, server: Server, paths: string[]): Promise<Place[]> {
  return [...(await ask(asking, server, (session) => session.diagnostics(paths)))].flatMap(([path, all]) =>
    all
      .filter(severityOf)
      .map((one) => ({ path, line: one.range.start.line + 1, text: `${severityOf(one)}: ${wordsOf(one)}` })),
  )
}

export async function diagnostics(asking: Asking, given: string): Promise<Findings> {
  const folder = locate(asking.stage, given)
  if (folder.kind !== 'folder') {
    const { path } = await sourceAt(asking, given)
    return findings(asking, await problemsIn(asking, serverOf(asking, path), [path]), path)
  }
  const places: Place[] = []
  const notes: string[] = []
  const failures: string[] = []
  for (const [server, paths] of byServer(asking, await ownFiles(folder.path, asking.signal))) {
    if (!server) continue
    try {
      places.push(...(await problemsIn(asking, server, paths.slice(0, MAX_FILES))))
      const part = paths.length > MAX_FILES ? `only ${MAX_FILES} of ` : ''
      notes.push(`[${server.name} checked ${part}${counted(paths.length, 'file')}.${part && ' Narrow the path.'}]`)
    } catch (error) {
      if (!(error instanceof ToolError)) throw error
      failures.push(error.message)
    }
  }
  if (notes.length > 0) return findings(asking, places, undefined, [...notes, ...failures.map((text) => `[${text}]`)])
  throw new ToolError(
    failures.join('\n') ||
      `No file under ${folder.shown} has a language server. The user can install one and name it in the languageServers setting.`,
  )
}
