// Gives the loop its tools, prompt and budget, and plays a turn to its end.
import { basename } from 'node:path'
import type { Conversation, Entry, EntryBody, ToolCall } from '@shared/conversation'
import type { TurnEnd, TurnEvent } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'
import { createBudget } from '../agent/budget'
import { runCompaction, runLoop } from '../agent/loop'
import { systemPrompt } from '../agent/prompt'
import { keyVariables } from '../models'
import type { Model } from '../models/model'
import type { Grants } from '../runtime/path-judge'
import { createRecorder } from '../runtime/recorder'
import { createRuntime } from '../runtime/runtime'
import { addRules } from '../store/grants'
import { shellName, type Terminal } from '../terminal'
import { coreTools } from '../tools'
import type { Checkpoints } from '../workspace/checkpoint'
import { withoutImpliedFolders } from '../workspace/describe'
import { showPath } from '../workspace/paths'
import type { Storage } from '../workspace/storage'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import { closeOpenCalls } from './abandoned'
import type { TurnRequest } from './core'
import { memoryFor } from './memory'
import type { Searcher } from './searcher'
import { loadSkills } from './skills'
import { wakingOf } from './waking'

/** Below this many tokens, the prompt is shorter and the tools are fewer. */
const SMALL_CONTEXT = 16_000

/** What every turn of a process shares. */
export interface Services {
  storage: Storage
  terminal: Terminal
  checkpoints: Checkpoints
  searcher: Searcher
}

export interface Scene extends Services {
  grants: () => Grants
  model: Model
  conversation: Conversation
  turn: number
  /** From the branch that this turn leaves. */
  carried: EntryBody[]
}

interface Log {
  entries: Entry[]
  append: (body: EntryBody) => void
}

export async function play(
  scene: Scene,
  request: TurnRequest,
  emit: (event: TurnEvent) => void,
  log: Log,
): Promise<TurnEnd> {
  const { storage, terminal, checkpoints, grants, model, conversation, turn } = scene
  const { settings } = grants()
  const { id: conversationId, root } = conversation
  const { signal, ask, review, yes, text, attachments, maxSteps } = request
  const { entries, append } = log
  const tools = coreTools
  const brief = model.contextWindow < SMALL_CONTEXT
  const warn = (warning: Phrase): void => append({ type: 'notice', level: 'warning', text: warning })
  function changedIn(turns: number[]): string[] {
    const changes = withoutImpliedFolders(turns.flatMap((id) => changesOfTurn(storage.db, id)))
    return [...new Set(changes.map(({ path }) => showPath(root, path)))]
  }
  const onCallStart = (call: ToolCall, title: Phrase): void => emit({ type: 'call_start', call, title })

  closeOpenCalls(entries).forEach(append)
  const recorder = createRecorder({
    ...{ checkpoints, root, turn, signal },
    onStatus: (status) => emit({ type: 'status', text: status }),
    onWarning: warn,
  })
  const { skills, warnings } = await loadSkills({ root, home: storage.home, settings })
  const isFirst = !entries.some(({ type }) => type === 'user')
  if (isFirst) warnings.forEach(warn)
  const runtime = createRuntime({
    ...{ recorder, tools, root, grants, storage, model, turn, entries, signal, ask, review, yes, append, onCallStart },
    brief,
    facts: { platform: process.platform, shell: shellName(settings.shell), hasPerson: ask !== undefined, skills },
    knowledge: { memory: memoryFor(storage, conversation), history: scene.searcher.historyFor(conversation), skills },
    commands: terminal.commandsFor({
      conversationId,
      root,
      signal,
      shell: settings.shell,
      hiddenVariables: keyVariables(settings),
    }),
    saveRules: (rules) => addRules(storage.db, root, rules),
    holder: `the conversation "${conversation.title}" in ${basename(root)} (process ${process.pid})`,
  })
  await runtime.begin()
  const hasWoken = !isFirst || entries.some((entry) => entry.type === 'instructions' && entry.source === 'memory')
  const waking = hasWoken ? '' : wakingOf(storage, conversation.projectId, { except: conversationId, brief })
  if (waking) append({ type: 'instructions', source: 'memory', path: '', text: waking })
  function hear(body: EntryBody): void {
    append(body)
    const hasImage = body.type === 'user' && body.attachments?.some(({ kind }) => kind === 'image')
    if (hasImage && !model.vision) warn(phrase('turn.noVision', { model: model.name }))
  }
  if (text !== undefined) hear({ type: 'user', text, attachments })
  scene.carried.forEach(append)

  const facts = { ...runtime.environment, root, startedAt: conversation.createdAt, brief }
  const budget = createBudget({ maxSteps, maxCost: settings.maxCost }, () =>
    warn(phrase('turn.unpriced', { model: model.name })),
  )
  const { notice, ...end } = await (request.compact ? runCompaction : runLoop)({
    ...{ model, entries, append, emit, budget, signal },
    effort: settings.reasoningEffort,
    retrySeconds: settings.retrySeconds,
    preamble() {
      const { tools, specs } = runtime.offer()
      return { system: systemPrompt(tools, facts), tools: specs }
    },
    run: runtime.run,
    onContext: runtime.recall,
    facts() {
      const changed = changedIn(changedTurnsOf(storage.db, conversationId).toReversed())
      return changed.length > 0 ? [`Files changed in this conversation: ${changed.join(', ')}`] : []
    },
    steer() {
      const sent = request.inbox?.() ?? []
      sent.forEach(hear)
      if (sent.length > 0) runtime.heardFromUser()
      return sent.length > 0
    },
  })
  await recorder.settle()
  recorder.close()
  checkpoints.tidy(settings)
  closeOpenCalls(entries).forEach(append)
  if (notice) append(notice)

  return { ...end, usage: budget.usage(), changedFiles: changedIn([turn]), refusals: runtime.refusals }
}
