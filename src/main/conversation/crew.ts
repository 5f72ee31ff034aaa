// What all agents of one turn share.
import type { Conversation } from '@shared/conversation'
import type { TurnEnd } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'
import type { Ask } from '@shared/questions'
import { createBudget, type Budget } from '../agent/budget'
import type { AgentKind, Skill } from '../api/agents'
import type { App } from '../api/tool'
import type { Languages } from '../language'
import type { McpServers } from '../mcp'
import type { Attendance } from '../runtime/consent'
import type { Grants } from '../workspace/path-permissions'
import { createRecorder, type Recorder } from '../runtime/recorder'
import type { Terminal } from '../terminal'
import type { Checkpoints } from '../changes/checkpoint'
import type { Storage } from '../workspace/storage'
import { loadAgentKinds } from '../customization/agent-kinds'
import type { Additions, Extensions } from '../customization/extensions'
import type { Keeper } from '../runtime/resources'
import type { Searcher } from '../memory/searcher'
import { loadSkills } from '../customization/skills'

/** What every turn of a process shares. */
export interface Services {
  storage: Storage
  terminal: Terminal
  checkpoints: Checkpoints
  searcher: Searcher
  languages: Languages
  mcp: McpServers
  extensions: Extensions
  keeper: Keeper
  app?: App
}

export interface Scene extends Services {
  grants: () => Grants
  conversation: Conversation
  turn: number
}

export interface Crew extends Scene, Attendance {
  signal: AbortSignal
  recorder: Recorder
  budget: Budget
  refusals: TurnEnd['refusals']
  skills: Skill[]
  agents: AgentKind[]
  additions: Additions
  /** About what could not be loaded. */
  warnings: Phrase[]
}

export interface Orders extends Attendance {
  signal: AbortSignal
  maxSteps?: number
  /** The name of the turn's model. */
  model?: string
  onStatus: (text?: Phrase) => void
  onWarning: (text: Phrase) => void
}

/** Agents that run side by side ask one at a time. */
function inTurns(ask: Ask): Ask {
  let latest: Promise<unknown> = Promise.resolve()
  return (question, signal) => {
    const answered = latest.then(() => (signal.throwIfAborted(), ask(question, signal)))
    latest = answered.catch(() => undefined)
    return answered
  }
}

export async function gatherCrew(scene: Scene, orders: Orders): Promise<Crew> {
  const { storage, checkpoints, conversation, turn } = scene
  const { signal, ask, review, yes, maxSteps, model = '', onStatus, onWarning } = orders
  const { root } = conversation
  const { settings } = scene.grants()
  const place = { root, home: storage.home, settings }
  const [skills, kinds, additions] = await Promise.all([
    loadSkills(place),
    loadAgentKinds(place),
    scene.extensions.load(root),
  ])
  return {
    ...scene,
    signal,
    review,
    yes,
    ask: ask && inTurns(ask),
    recorder: createRecorder({ checkpoints, root, turn, signal, onStatus, onWarning }),
    budget: createBudget({ maxSteps, maxCost: settings.maxCost }, () => onWarning(phrase('turn.unpriced', { model }))),
    refusals: [],
    skills: skills.skills,
    agents: kinds.agents,
    additions,
    warnings: [...skills.warnings, ...kinds.warnings, ...additions.warnings],
  }
}
