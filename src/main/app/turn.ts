import { basename } from 'node:path'
import type { Conversation, Entry, EntryBody, ToolCall } from '@shared/conversation'
import { phraseOf, UserError } from '@shared/errors'
import type { TurnEnd, TurnEvent } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'

import { NO_USAGE } from '@shared/usage'
import { createBudget } from '../agent/budget'
import { runCompaction, runLoop } from '../agent/loop'
import { systemPrompt } from '../agent/prompt'

import { keyVariables, openModel } from '../models'
import type { Model } from '../models/model'

import type { Grants } from '../runtime/path-judge'
import { createRecorder } from '../runtime/recorder'
import { createRuntime } from '../runtime/runtime'

import { createConversation, createTurn, findConversation, setOwner } from '../store/conversations'
import { appendEntry, branchBefore, readEntries } from '../store/entries'
import { addRules } from '../store/grants'
import { shellName, type Terminal } from '../terminal'
import { coreTools } from '../tools'
import type { Checkpoints } from '../workspace/checkpoint'
import { withoutImpliedFolders } from '../workspace/describe'
import { self } from '../workspace/owner'
import { showPath } from '../workspace/paths'
import type { Storage } from '../workspace/storage'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import { closeOpenCalls } from './abandoned'
import type { StartedTurn, TurnRequest } from './core'
import { feedbackAfter, idleConversation, titleOf } from './history'
import { realFolder } from './projects'
import { acceptingEdits, followGrants } from './settings'

/** Below this many tokens, the prompt is shorter and the tools are fewer. */
const SMALL_CONTEXT = 16_000

/** What every turn of a process shares. */
export interface Services {
  storage: Storage
  terminal: Terminal
  checkpoints: Checkpoints
}

interface Scene extends Services {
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

/** Takes the conversation, new or stored, for this process. */
function claim({ db }: Storage, request: TurnRequest): Pick<Scene, 'conversation' | 'turn' | 'carried'> {
  const { in: place, replaces } = request
  return db.write(() => {
    const id = 'projectId' in place ? place.id : createConversation(db, place, titleOf(request))
    const conversation = idleConversation(db, id)
    const carried = replaces === undefined ? [] : feedbackAfter(db, id, replaces)
    if (replaces !== undefined && !branchBefore(db, id, replaces)) throw new UserError('error.conversationGone')
    setOwner(db, id, self)
    return { conversation: { ...conversation, running: true }, turn: createTurn(db, id), carried }
  })
}

async function play(scene: Scene, request: TurnRequest, emit: (event: TurnEvent) => void, log: Log): Promise<TurnEnd> {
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
  const runtime = createRuntime({
    ...{ recorder, tools, root, grants, storage, model, turn, entries, signal, ask, review, yes, append, onCallStart },
    brief,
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
  function hear(body: EntryBody): void {
    append(body)
    const hasImage = body.type === 'user' && body.attachments?.some(({ kind }) => kind === 'image')
    if (hasImage && !model.vision) warn(phrase('turn.noVision', { model: model.name }))
  }
  if (text !== undefined) hear({ type: 'user', text, attachments })
  scene.carried.forEach(append)

  const facts = {
    root,
    platform: process.platform,
    shell: shellName(settings.shell),
    startedAt: conversation.createdAt,
    brief,
  }
  const system = systemPrompt(runtime.offered, facts)
  const budget = createBudget({ maxSteps, maxCost: settings.maxCost }, () =>
    warn(phrase('turn.unpriced', { model: model.name })),
  )
  const { notice, ...end } = await (request.compact ? runCompaction : runLoop)({
    ...{ model, entries, append, emit, budget, signal },
    effort: settings.reasoningEffort,
    retrySeconds: settings.retrySeconds,
    preamble: () => ({ system, tools: runtime.specs }),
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

async function runTurn(scene: Scene, request: TurnRequest): Promise<TurnEnd> {
  const {
    storage: { db },
    conversation,
    turn,
  } = scene
  const emit = (event: TurnEvent): void => request.onEvent(event, conversation)
  let end: TurnEnd
  try {
    emit({ type: 'turn_start', turn })
    const entries = readEntries(db, conversation.id)
    const append = (body: EntryBody): void => {
      const entry = appendEntry(db, conversation.id, turn, body)
      entries.push(entry)
      emit({ type: 'entry', entry })
    }
    end = await play(scene, request, emit, { entries, append }).finally(() => setOwner(db, conversation.id, null))
  } catch (error) {
    // The loop reports its own failures, so this is the database, and the notice cannot be stored.
    const createdAt = Date.now()
    emit({
      type: 'entry',
      entry: { type: 'notice', level: 'error', text: phraseOf(error), id: -createdAt, turn, createdAt },
    })
    end = { reason: 'error', answer: '', changedFiles: [], refusals: [], usage: NO_USAGE }
  }
  emit({ type: 'turn_end', ...end })
  return end
}

export async function startTurn(services: Services, request: TurnRequest): Promise<StartedTurn> {
  const { storage } = services
  realFolder(request.in.root)
  const grants = followGrants(storage, request.in.root, request.flags)
  const model = await openModel(grants().settings, storage.home)
  const claimed = claim(storage, request)
  const acceptsEdits = (): boolean => findConversation(storage.db, claimed.conversation.id)?.acceptsEdits === 1
  return {
    conversation: claimed.conversation,
    ended: runTurn(
      { ...services, grants: () => (acceptsEdits() ? acceptingEdits(grants()) : grants()), model, ...claimed },
      request,
    ),
  }
}
