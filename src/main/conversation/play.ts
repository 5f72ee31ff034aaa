// Plays a turn to its end.
import { modeOf, type EntryBody } from '@shared/conversation'
import type { TurnEnd } from '@shared/events'
import { phrase, say, type Phrase } from '@shared/i18n'
import { listOf, type Todo } from '@shared/workflow'
import { runCompaction, runLoop } from '../agent/loop'
import type { Model } from '../models/model'
import { closeOpenCalls } from './abandoned'
import { changedIn, prepareAgent, type Log } from './agent'
import type { TurnRequest } from '../app/core'
import { gatherCrew, type Scene } from './crew'
import { staleWarnings } from '../workflow/documents'
import { delegatorFor } from './subagents'

export interface Play extends Scene {
  model: Model
  /** From the branch that this turn leaves. */
  carried: EntryBody[]
}

const handingOver = (todos: Todo[]): EntryBody => ({
  type: 'feedback',
  title: phrase('workflow.todos', { count: todos.length }),
  text: `Your TODO list is now:\n${listOf(todos)}\nRead the document first. Verify each item, then mark it with todo_update. When you stop, record where the work stands with update_progress.`,
  todos,
})

export async function play({ model, carried, ...scene }: Play, request: TurnRequest, log: Log): Promise<TurnEnd> {
  const { storage, checkpoints, conversation, turn } = scene
  const { entries, append, emit } = log
  const { text, attachments, todos, mode = modeOf(entries) } = request
  const warn = (warning: Phrase): void => append({ type: 'notice', level: 'warning', text: warning })

  closeOpenCalls(entries).forEach(append)
  const crew = await gatherCrew(scene, {
    ...request,
    model: model.name,
    onStatus: (status) => emit({ type: 'status', text: status }),
    onWarning: warn,
  })
  const told = new Set(entries.map((entry) => entry.type === 'notice' && say(entry.text)))
  crew.warnings.filter((warning) => !told.has(say(warning))).forEach(warn)
  if (mode !== modeOf(entries)) append({ type: 'mode', mode })
  const delegate = delegatorFor(crew, { mode, model, emit })
  const { runtime, loop } = await prepareAgent(crew, { ...log, mode, model, delegate })

  function hear(body: EntryBody): void {
    append(body)
    if (body.type !== 'user') return
    staleWarnings(storage, conversation.root, body.text).forEach(append)
    if (body.attachments?.some(({ kind }) => kind === 'image') && !model.vision)
      warn(phrase('turn.noVision', { model: model.name }))
  }
  if (text !== undefined) hear({ type: 'user', text, attachments })
  if (todos) append(handingOver(todos))
  carried.forEach(append)

  const { notice, ...end } = await (request.compact ? runCompaction : runLoop)({
    ...loop,
    steer() {
      const sent = request.inbox?.() ?? []
      sent.forEach(hear)
      if (sent.length > 0) runtime.heardFromUser()
      return sent.length > 0
    },
  })
  await crew.recorder.close()
  checkpoints.tidy(scene.grants().settings)
  closeOpenCalls(entries).forEach(append)
  if (notice) append(notice)
  if (!crew.signal.aborted && !request.compact) await runtime.end({ ...end, changedFiles: changedIn(scene, [turn]) })
  return { ...end, usage: crew.budget.usage(), changedFiles: changedIn(scene, [turn]), refusals: crew.refusals }
}
