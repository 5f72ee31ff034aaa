// The turns that the app runs. Their unstored text and open questions live here, so a window can come and go.
import type { Conversation, Project } from '@shared/conversation'
import type { Activity } from '@shared/ipc'
import { advance, newLiveTurn, type LiveEvent, type LiveTurn } from '@shared/live'
import type { Answer, Ask } from '@shared/questions'
import type { Core } from '../app/core'

interface Running {
  conversation: Conversation
  live: LiveTurn
  controller: AbortController
}

export type Turns = ReturnType<typeof createTurns>

export function createTurns(
  core: Pick<Core, 'startTurn'>,
  onEvent: (conversationId: string, event: LiveEvent) => void,
) {
  const running = new Map<string, Running>()
  const answerers = new Map<string, (answer: Answer) => void>()

  function emit(turn: Running, event: LiveEvent): void {
    const live = advance(turn.live, event)
    if (live) turn.live = live
    else running.delete(turn.conversation.id)
    onEvent(turn.conversation.id, event)
  }

  function askIn(turn: Running, ...[question, signal]: Parameters<Ask>): Promise<Answer> {
    signal.throwIfAborted()
    const id = crypto.randomUUID()
    const { promise, resolve, reject } = Promise.withResolvers<Answer>()
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort)
    answerers.set(id, resolve)
    emit(turn, { type: 'questions', questions: [...turn.live.questions, { id, question }] })
    return promise.finally(() => {
      signal.removeEventListener('abort', abort)
      answerers.delete(id)
      emit(turn, { type: 'questions', questions: turn.live.questions.filter((other) => other.id !== id) })
    })
  }

  async function start(target: Conversation | Project, text?: string): Promise<Conversation> {
    const controller = new AbortController()
    let turn: Running | undefined
    // Events can come before `startTurn` resolves, so whichever is first registers the turn.
    const turnIn = (conversation: Conversation): Running => {
      if (!turn) running.set(conversation.id, (turn = { conversation, live: newLiveTurn, controller }))
      return turn
    }
    const started = core.startTurn({
      in: target,
      text,
      signal: controller.signal,
      ask: async (question, signal) => askIn(turnIn((await started).conversation), question, signal),
      onEvent(event, conversation) {
        if (event.type !== 'turn_end') emit(turnIn(conversation), event)
      },
    })
    const { conversation, ended } = await started
    const registered = turnIn(conversation)
    // The end is announced only once the conversation is free for the next turn.
    void ended.then((end) => emit(registered, { type: 'turn_end', ...end }))
    return conversation
  }

  /** The most urgent state among the running conversations that match. */
  function activity(matches: (conversation: Conversation) => boolean): Activity {
    const turns = [...running.values()].filter((turn) => matches(turn.conversation))
    if (turns.some((turn) => turn.live.questions.length > 0)) return 'waiting'
    return turns.length > 0 ? 'running' : 'done'
  }

  return {
    start,
    activity,
    live: (conversationId: string) => running.get(conversationId)?.live,
    stop: (conversationId: string) => running.get(conversationId)?.controller.abort(),
    /** A question that was answered or withdrawn meanwhile is no error. */
    answer: (questionId: string, answer: Answer) => answerers.get(questionId)?.(answer),
  }
}
