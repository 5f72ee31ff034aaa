// Gives one agent, the conversation's own or a sub-agent, its tools and its prompt.
import { basename } from 'node:path'
import type { Entry, EntryBody } from '@shared/conversation'
import type { TurnEvent } from '@shared/events'
import { listOf, todosOf, type Mode } from '@shared/workflow'
import type { Loop } from '../agent/loop'
import { systemPrompt } from '../agent/prompt'
import type { Tool } from '../api/tool'
import { keyVariables } from '../models'
import { imageModelFor } from '../models/images'
import { networkFor } from '../models/network'
import type { Model } from '../models/model'
import { createMasker } from '../runtime/masking'
import { createRuntime, type Runtime, type RuntimeOptions } from '../runtime/runtime'
import { appendEntry, readEntries } from '../store/entries'
import { addRules } from '../store/grants'
import { shellName } from '../terminal'
import { withoutImpliedFolders } from '../changes/describe'
import { showPath } from '../workspace/paths'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import type { Crew, Scene } from './crew'
import { memoryFor } from '../memory/model-access'
import { programsFor } from '../terminal/programs'
import { serverProjectOf } from './servers'
import { wakingOf } from '../memory/waking'

/** Below this many tokens, the prompt is shorter and the tools are fewer. */
const SMALL_CONTEXT = 16_000

/** An agent's conversation, and who hears of it. */
export interface Log {
  entries: Entry[]
  append: (body: EntryBody) => void
  emit: (event: TurnEvent) => void
}

export function openLog(
  { storage: { db }, conversation, turn }: Scene,
  conversationId: string,
  emit: Log['emit'],
): Log {
  const entries = readEntries(db, conversationId)
  const mask = createMasker(conversation.root)
  function append(body: EntryBody): void {
    const entry = appendEntry(db, conversationId, turn, mask(body))
    entries.push(entry)
    emit({ type: 'entry', entry })
  }
  return { entries, append, emit }
}

export interface Role<Speaker = Model> extends Log {
  mode: Mode
  model: Speaker
  /** In place of all that there are. */
  tools?: Tool[]
  /** Set for a sub-agent. */
  delegated?: { name: string; prompt?: string }
  delegate?: RuntimeOptions['delegate']
}

type Equipped = Role<Pick<Model, 'name' | 'vision' | 'contextWindow'>>

const isBrief = ({ model }: Equipped): boolean => model.contextWindow < SMALL_CONTEXT

export function changedIn({ storage, conversation }: Scene, turns: number[]): string[] {
  const changes = withoutImpliedFolders(turns.flatMap((id) => changesOfTurn(storage.db, id)))
  return [...new Set(changes.map(({ path }) => showPath(conversation.root, path)))]
}

export function equip(crew: Crew, role: Equipped): Runtime {
  const { storage, grants, conversation, turn, signal, recorder, refusals, skills, ask, review, yes } = crew
  const { mode, model, entries, append, delegate } = role
  const { root } = conversation
  const { settings, givenServers } = grants()
  const from = role.delegated?.name
  const project = serverProjectOf(crew, root, settings)
  return createRuntime({
    recorder,
    refusals,
    root,
    grants,
    storage,
    model,
    turn,
    entries,
    signal,
    yes,
    append,
    delegate,
    tools: role.tools ?? crew.additions.tools,
    hooks: crew.additions.hooks,
    sources: role.tools ? [] : crew.mcp.sourcesOf(project, givenServers),
    languages: crew.languages.of(project),
    brief: isBrief(role),
    ask: ask && ((question, stop) => ask({ ...question, from }, stop)),
    review: review && ((request, stop) => review({ ...request, from }, stop)),
    onCallStart: (call, title) => role.emit({ type: 'call_start', call, title }),
    facts: {
      platform: process.platform,
      shell: shellName(settings.shell),
      hasPerson: ask !== undefined,
      skills,
      mode,
      model: model.name,
      vision: model.vision,
      hasApp: crew.app !== undefined,
      settings,
      agents: delegate && crew.agents,
    },
    knowledge: {
      memory: memoryFor(storage, conversation),
      history: crew.searcher.historyFor(conversation),
      skills,
      network: networkFor(settings),
      imageModel: imageModelFor(settings, storage.home),
      programs: programsFor(storage.home, project.childEnvironment, signal),
      keep: crew.keeper.for(conversation.id),
      app: crew.app,
      todos: () => todosOf(entries),
    },
    commands: crew.terminal.commandsFor({
      conversationId: conversation.id,
      root,
      signal,
      shell: settings.shell,
      hiddenVariables: keyVariables(settings),
    }),
    saveRules: (rules) => addRules(storage.db, root, rules),
    holder: `the conversation "${conversation.title}" in ${basename(root)} (process ${process.pid})`,
  })
}

/** Adds what the agent must know before the message: the project's instructions, and at first the memory. */
export async function prepareAgent(crew: Crew, role: Role): Promise<{ runtime: Runtime; loop: Omit<Loop, 'steer'> }> {
  const { storage, conversation, budget, signal } = crew
  const { model, entries, append, emit, delegated } = role
  const { settings } = crew.grants()
  const brief = isBrief(role)
  const runtime = equip(crew, role)

  await runtime.begin()
  const hasWoken = entries.some(
    (entry) => entry.type === 'user' || (entry.type === 'instructions' && entry.source === 'memory'),
  )
  const waking = hasWoken ? '' : wakingOf(storage, conversation.projectId, { except: conversation.id, brief })
  if (waking) append({ type: 'instructions', source: 'memory', path: '', text: waking })

  const facts = {
    ...runtime.environment,
    root: conversation.root,
    startedAt: conversation.createdAt,
    brief,
    delegated,
    guidance: crew.additions.guidance,
  }
  const prompts = new WeakMap<Tool[], string>()
  const loop: Omit<Loop, 'steer'> = {
    model,
    entries,
    append,
    emit,
    budget,
    signal,
    effort: settings.reasoningEffort,
    retrySeconds: settings.retrySeconds,
    preamble() {
      const { tools, specs } = runtime.offer()
      const system = prompts.get(tools) ?? systemPrompt(tools, facts)
      prompts.set(tools, system)
      return { system, tools: specs }
    },
    run: runtime.run,
    onContext: runtime.recall,
    facts() {
      const changed = changedIn(crew, changedTurnsOf(storage.db, conversation.id).toReversed())
      const todos = todosOf(entries)
      return [
        ...(todos.length > 0 ? [`Your TODO list:\n${listOf(todos)}`] : []),
        ...(changed.length > 0 ? [`Files changed in this conversation: ${changed.join(', ')}`] : []),
      ]
    },
  }
  return { runtime, loop }
}
