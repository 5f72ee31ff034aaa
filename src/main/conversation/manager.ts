// The turns that the app runs. Their unstored text and open questions live here, so a window can come and go.
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import type { Activity } from '@shared/ipc'
import { advance, newLiveTurn, type LiveEvent, type LiveTurn } from '@shared/live'
import type { Answer, Question } from '@shared/questions'
import type { Core, TurnRequest } from '../app/core'
import type { Reviews } from '../changes/review'

interface Running {
  conversation: Conversation
  live: LiveTurn
  controller: AbortController
  /** What the user did in other reviews meanwhile, for the turn's next step. */
  feedback: EntryBody[]
}

interface TurnListeners {
  event(conversation: Conversation, event: LiveEvent): void
  /** What was meant for a next step that never came. */
  leftOver(conversationId: string, messages: Message[], feedback: EntryBody[]): void
}

export type Turns = ReturnType<typeof createTurns>

const messageOf = ({ text, attachments }: Message): Message => ({ text, attachments })

export function createTurns(
  core: Pick<Core, 'startTurn'>,
  reviews: Pick<Reviews, 'propose'>,
  listeners: TurnListeners,
) {
  const running = new Map<string, Running>()
  const answerers = new Map<string, (answer: Answer) => void>()

  function emit(turn: Running, event: LiveEvent): void {
    const live = advance(turn.live, event)
    if (live) turn.live = live
    else running.delete(turn.conversation.id)
    listeners.event(turn.conversation, event)
  }

  /** Lists the question as open until `answered` settles. */
  function waitFor<T>(turn: Running, id: string, question: Question, answered: Promise<T>): Promise<T> {
    emit(turn, { type: 'questions', questions: [...turn.live.questions, { id, question }] })
    return answered.finally(() =>
      emit(turn, { type: 'questions', questions: turn.live.questions.filter((other) => other.id !== id) }),
    )
  }

  function askIn(turn: Running, question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted()
    const id = crypto.randomUUID()
    const { promise, resolve, reject } = Promise.withResolvers<Answer>()
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort)
    answerers.set(id, resolve)
    return waitFor(turn, id, question, promise).finally(() => {
      signal.removeEventListener('abort', abort)
      answerers.delete(id)
    })
  }

  function takeInbox(turn: Running): EntryBody[] {
    const { queued } = turn.live
    if (queued.length > 0) emit(turn, { type: 'queued', queued: [] })
    return [
      ...turn.feedback.splice(0),
      ...queued.map((message): EntryBody => ({ type: 'user', ...messageOf(message) })),
    ]
  }

  async function start(
    request: Pick<TurnRequest, 'in' | 'text' | 'attachments' | 'replaces' | 'compact' | 'mode' | 'todos'>,
  ): Promise<Conversation> {
    const controller = new AbortController()
    let turn: Running | undefined
    // Events can come before `startTurn` resolves, so whichever is first registers the turn.
    const turnIn = (conversation: Conversation): Running => {
      if (!turn) running.set(conversation.id, (turn = { conversation, live: newLiveTurn, controller, feedback: [] }))
      return turn
    }
    const started = core.startTurn({
      ...request,
      signal: controller.signal,
      ask: async (question, signal) => askIn(turnIn((await started).conversation), question, signal),
      async review(proposal, signal) {
        const { conversation } = await started
        const question: Question = { kind: 'review', files: [], reasons: proposal.reasons, from: proposal.from }
        return waitFor(
          turnIn(conversation),
          crypto.randomUUID(),
          question,
          reviews.propose(conversation, proposal, signal),
        )
      },
      inbox: () => (turn ? takeInbox(turn) : []),
      onEvent(event, conversation) {
        if (event.type !== 'turn_end') emit(turnIn(conversation), event)
      },
    })
    const { conversation, ended } = await started
    const registered = turnIn(conversation)
    // The end is announced only once the conversation is free for the next turn.
    void ended.then((end) => {
      emit(registered, { type: 'turn_end', ...end })
      listeners.leftOver(conversation.id, registered.live.queued.map(messageOf), registered.feedback)
    })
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
    /** The ids of the conversations. */
    running: () => [...running.keys()],
    live: (conversationId: string) => running.get(conversationId)?.live,
    stop: (conversationId: string) => running.get(conversationId)?.controller.abort(),
    /** A question that was answered or withdrawn meanwhile is no error. */
    answer: (questionId: string, answer: Answer) => answerers.get(questionId)?.(answer),
    /** These three say whether the turn was still there to take it, or to give it back. */
    tell: (conversationId: string, feedback: EntryBody) =>
      running.get(conversationId)?.feedback.push(feedback) !== undefined,
    steer(conversationId: string, message: Message): boolean {
      const turn = running.get(conversationId)
      if (turn) emit(turn, { type: 'queued', queued: [...turn.live.queued, { ...message, id: crypto.randomUUID() }] })
      return turn !== undefined
    },
    takeBack(conversationId: string, messageId: string): boolean {
      const turn = running.get(conversationId)
      if (!turn?.live.queued.some(({ id }) => id === messageId)) return false
      emit(turn, { type: 'queued', queued: turn.live.queued.filter(({ id }) => id !== messageId) })
      return true
    },
  }
}
