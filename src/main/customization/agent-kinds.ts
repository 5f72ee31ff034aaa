// The kinds of sub-agent that users define, in the project's `.outrigger/agents` and the home's `agents`.
import { basename, join } from 'node:path'
import { phrase, type Phrase } from '@shared/i18n'
import { modes } from '@shared/workflow'
import type { AgentKind } from '../api/agents'
import { showPath } from '../workspace/paths'
import { markdownIn, oneLine, readAuthored, type Place } from './authored'

const MAX_DESCRIPTION = 300

async function load(place: Place, file: string, isProjects: boolean): Promise<AgentKind | { warning: Phrase }> {
  const read = await readAuthored(place, file, isProjects)
  if ('warning' in read) return read
  const path = showPath(place.root, file)
  const mode = modes.find((name) => name === read.field('mode'))
  if (read.fault) return { warning: phrase('agent.broken', { path, cause: read.fault }) }
  if (!mode && read.field('mode')) return { warning: phrase('agent.badMode', { path, modes: modes.join(', ') }) }
  if (!read.body) return { warning: phrase('agent.empty', { path }) }
  const description = oneLine(read.field('description') ?? read.body, MAX_DESCRIPTION)
  return { name: basename(file, '.md'), description, prompt: read.body, mode, model: read.field('model') }
}

/** Of two with one name the project's wins. */
export async function loadAgentKinds(place: Place): Promise<{ agents: AgentKind[]; warnings: Phrase[] }> {
  const loaded = await Promise.all([
    ...markdownIn(join(place.home, 'agents')).map((file) => load(place, file, false)),
    ...markdownIn(join(place.root, '.outrigger', 'agents')).map((file) => load(place, file, true)),
  ])
  return {
    agents: [...new Map(loaded.flatMap((item) => ('name' in item ? [[item.name, item]] : []))).values()],
    warnings: loaded.flatMap((item) => ('warning' in item ? item.warning : [])),
  }
}
