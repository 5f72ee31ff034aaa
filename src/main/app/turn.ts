import { basename } from 'node:path'
import type { Conversation, Entry, EntryBody, ToolCall } from '@shared/conversation'
import { phraseOf, UserError } from '@shared/errors'
import type { TurnEnd, TurnEvent } from '@shared/events'
import type { Phrase } from '@shared/i18n'

import { runLoop } from '../agent/loop'
import { systemPrompt } from '../agent/prompt'
import { startOf } from '../api/limits'
import { keyVariables, openModel } from '../models'
import type { Model } from '../models/model'

import type { Grants } from '../runtime/path-judge'
import { createRuntime } from '../runtime/runtime'

import {
  appendEntry,
  createConversation,
  createTurn,
  findConversation,
  readEntries,
  setOwner,
} from '../store/conversations'
import { addRules } from '../store/grants'
import { shellName, type Terminal } from '../terminal'
import { coreTools } from '../tools'
import { withoutImpliedFolders } from '../workspace/describe'
import { self } from '../workspace/owner'
import { showPath } from '../workspace/paths'
import type { Storage } from '../workspace/storage'
import { changesOfTurn } from '../workspace/write/journal'
import { closeOpenCalls } from './abandoned'
import type { StartedTurn, TurnRequest } from './core'
import { conversationOf, realFolder } from './projects'
import { followGrants } from './settings'

const MAX_TITLE_BYTES = 120

interface Scene {
  storage: Storage
  terminal: Terminal
  grants: () => Grants
  model: Model
  conversation: Conversation
  turn: number
}

interface Log {
  entries: Entry[]
  append: (body: EntryBody) => void
}

/** Takes the conversation, new or stored, for this process. */
function claim({ db }: Storage, { in: place, text = '' }: TurnRequest): { conversation: Conversation; turn: number } {
  return db.write(() => {
    const title = startOf(text.trim().split('\n', 1)[0] ?? '', MAX_TITLE_BYTES)
    const id = 'projectId' in place ? place.id : createConversation(db, place, title)
    const stored = findConversation(db, id)
    if (!stored) throw new UserError('error.conversationGone')
    if (conversationOf(stored).running) throw new UserError('error.conversationRunning')
    setOwner(db, id, self)
    return { conversation: conversationOf({ ...stored, owner: self }), turn: createTurn(db, id) }
  })
}

async function play(scene: Scene, request: TurnRequest, emit: (event: TurnEvent) => void, log: Log): Promise<TurnEnd> {
  const { storage, terminal, grants, model, conversation, turn } = scene
  const { settings } = grants()
  const { id: conversationId, root } = conversation
  const { signal, ask, yes, text, maxSteps = Infinity } = request
  const { entries, append } = log
  const tools = coreTools
  const onCallStart = (call: ToolCall, title: Phrase): void => emit({ type: 'call_start', call, title })

  closeOpenCalls(entries).forEach(append)
  const runtime = createRuntime({
    ...{ tools, root, grants, storage, model, turn, entries, signal, ask, yes, append, onCallStart },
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
  if (text !== undefined) append({ type: 'user', text })

  const facts = {
    root,
    platform: process.platform,
    shell: shellName(settings.shell),
    startedAt: conversation.createdAt,
  }
  const system = systemPrompt(runtime.offered, facts)
  const { notice, ...end } = await runLoop({
    model,
    system,
    tools: runtime,
    entries,
    append,
    onDelta: emit,
    maxSteps,
    signal,
  })
  closeOpenCalls(entries).forEach(append)
  if (notice) append(notice)

  const changed = withoutImpliedFolders(changesOfTurn(storage.db, turn)).map(({ path }) => showPath(root, path))
  return { ...end, changedFiles: [...new Set(changed)], refusals: runtime.refusals }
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
    end = { reason: 'error', answer: '', changedFiles: [], refusals: [], usage: { inputTokens: 0, outputTokens: 0 } }
  }
  emit({ type: 'turn_end', ...end })
  return end
}

export async function startTurn(storage: Storage, terminal: Terminal, request: TurnRequest): Promise<StartedTurn> {
  realFolder(request.in.root)
  const grants = followGrants(storage, request.in.root, request.flags)
  const model = await openModel(grants().settings, storage.home)
  const claimed = claim(storage, request)
  return {
    conversation: claimed.conversation,
    ended: runTurn({ storage, terminal, grants, model, ...claimed }, request),
  }
}
