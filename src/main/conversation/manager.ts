// Owns the turns that this process runs, with their queued messages, open questions and reviews. Front ends only
// show what it tells them, and answer by id, so a window can come and go while a turn runs.
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import { attempt, phraseOf } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import type { Activity } from '@shared/ipc'
import { advance, newLiveTurn, type LiveEvent, type LiveTurn } from '@shared/live'
import type { Answer, Question } from '@shared/questions'
import type { UndoProgress } from '@shared/undo'
import { createReviews } from '../changes/review'
import type { Undo } from '../changes/undo'
import { expandPrompt } from '../customization/prompts'
import type { Person } from '../runtime/approval'
import type { Services } from '../runtime/lifetimes'
import { findConversation } from '../store/conversations'
import type { History } from './history'
import type { Recheck } from './recheck'
import { createTitles } from './titles'
import { startTurn, type StartedTurn, type TurnLink, type TurnRequest } from './turn'

export type ConversationEvent =
  | { type: 'turn'; conversation: Conversation; event: LiveEvent }
  /** The conversation has changed outside a turn, by an undo or a review. */
  | { type: 'entries'; conversationId: string }
  | { type: 'reviews'; conversationId: string }
  /** The model has answered the request for a title, which has added to the usage. */
  | { type: 'titled'; conversationId: string }
  /** These messages go back to the composer: a turn ended without taking them, or a rewind took them back. */
  | { type: 'unsent'; conversationId: string; messages: Message[] }
  /** A slow undo or review is under way, or without `progress` is over. */
  | { type: 'progress'; conversationId: string; progress?: UndoProgress }

export interface Observer {
  /** Stops the turn, as `stop` does. If its reason is a `TimeoutError`, the turn has run out of time. */
  signal?: AbortSignal
  /** Hears of this turn alone, from its first event on. */
  onEvent?(event: LiveEvent, conversation: Conversation): void
}

export interface StartRequest extends TurnRequest, Observer {
  /**
   * What the person at the front end can answer: `questions`, where a change is one yes or no, or also `reviews`, which
   * are decided hunk by hunk. Without it nobody is there, and whatever would ask is refused.
   */
  answers?: 'questions' | 'reviews'
  /** The model is asked for a title, if the turn starts a conversation. */
  wantsTitle?: boolean
}

interface RunningTurn {
  conversation: Conversation
  live: LiveTurn
  controller: AbortController
  /** What the user has done in other reviews meanwhile, which the model is told at the next step. */
  feedback: EntryBody[]
  onEvent: StartRequest['onEvent']
}

export type ConversationManager = ReturnType<typeof createConversationManager>

const messageOf = ({ text, attachments }: Message): Message => ({ text, attachments })

export function createConversationManager(services: Services, history: History, undo: Undo) {
  const running = new Map<string, RunningTurn>()
  const openQuestions = new Map<string, (answer: Answer) => void>()
  const listeners = new Set<(event: ConversationEvent) => void>()
  const unfinished = new Set<Promise<unknown>>()
  const closing = new AbortController()
  const titles = createTitles(services.storage.db, (conversationId) => publish({ type: 'titled', conversationId }))

  /** Registers work that `close` must wait for. */
  function track(work: Promise<unknown>): void {
    const over: Promise<unknown> = Promise.allSettled([work]).then(() => unfinished.delete(over))
    unfinished.add(over)
  }

  function publish(event: ConversationEvent): void {
    for (const listener of listeners) listener(event)
  }

  /** The model is told at the running turn's next step, or else in its next turn. */
  function tell(conversationId: string, body: EntryBody): void {
    const turn = running.get(conversationId)
    if (turn) return void turn.feedback.push(body)
    history.append(conversationId, body)
    publish({ type: 'entries', conversationId })
  }

  function announceRewind(conversationId: string, message?: Message): void {
    publish({ type: 'entries', conversationId })
    // An undo changes what a draft has to apply. The next look at the draft makes up for a failure here.
    const draftId = findConversation(services.storage.db, conversationId)?.draftId
    if (draftId) track(services.drafts.refresh(draftId))
    if (message) publish({ type: 'unsent', conversationId, messages: [message] })
  }

  /** Starts a turn on what the user has just told the model in the window. */
  function goOn(conversationId: string): void {
    const stored = findConversation(services.storage.db, conversationId)
    // A running turn hears of it at its next step.
    if (!stored || running.has(conversationId)) return
    startAndTrack({ in: stored, answers: 'reviews' }).catch((error: unknown) =>
      attempt(() => tell(conversationId, { type: 'notice', level: 'error', text: phraseOf(error) })),
    )
  }

  const publishProgress = (conversationId: string, progress?: UndoProgress): void =>
    publish({ type: 'progress', conversationId, progress })
  undo.onProgress(publishProgress)
  const reviews = createReviews(services.storage, undo, services.drafts, {
    tell,
    changed: (conversationId) => publish({ type: 'reviews', conversationId }),
    rewound: announceRewind,
    progress: publishProgress,
    goOn,
  })

  function emit(turn: RunningTurn, event: LiveEvent): void {
    const { conversation } = turn
    const live = advance(turn.live, event)
    if (live) turn.live = live
    else running.delete(conversation.id)
    turn.onEvent?.(event, conversation)
    publish({ type: 'turn', conversation, event })
    if (live) return
    // These were meant for a next step that never came.
    for (const body of turn.feedback) tell(conversation.id, body)
    const messages = turn.live.queued.map(messageOf)
    if (messages.length > 0) publish({ type: 'unsent', conversationId: conversation.id, messages })
  }

  /** Lists the question as open until `answered` settles. */
  function listQuestion<T>(turn: RunningTurn, id: string, question: Question, answered: Promise<T>): Promise<T> {
    emit(turn, { type: 'questions', questions: [...turn.live.questions, { id, question }] })
    return answered.finally(() =>
      emit(turn, { type: 'questions', questions: turn.live.questions.filter((other) => other.id !== id) }),
    )
  }

  function ask(turn: RunningTurn, question: Question, signal: AbortSignal): Promise<Answer> {
    const id = crypto.randomUUID()
    const { promise, resolve, reject } = Promise.withResolvers<Answer>()
    const withdraw = () => reject(signal.reason)
    signal.addEventListener('abort', withdraw)
    openQuestions.set(id, resolve)
    return listQuestion(turn, id, question, promise).finally(() => {
      signal.removeEventListener('abort', withdraw)
      openQuestions.delete(id)
    })
  }

  function personAt(turn: RunningTurn, answers: StartRequest['answers']): Person | undefined {
    const review: Person['review'] = (proposal, signal) => {
      const question: Question = { kind: 'review', files: [], reasons: proposal.reasons, from: proposal.from }
      return listQuestion(turn, crypto.randomUUID(), question, reviews.propose(turn.conversation, proposal, signal))
    }
    return (
      answers && {
        ask: (question, signal) => ask(turn, question, signal),
        review: answers === 'reviews' ? review : undefined,
      }
    )
  }

  function takeQueued(turn: RunningTurn): EntryBody[] {
    const { queued } = turn.live
    if (queued.length > 0) emit(turn, { type: 'queued', queued: [] })
    return [
      ...turn.feedback.splice(0),
      ...queued.map((message): EntryBody => ({ type: 'user', ...messageOf(message) })),
    ]
  }

  function linkFor(
    { signal, onEvent }: Observer,
    answers?: StartRequest['answers'],
    warnings: Phrase[] = [],
  ): TurnLink {
    const controller = new AbortController()
    return {
      signal: AbortSignal.any([controller.signal, closing.signal, ...(signal ? [signal] : [])]),
      warnings,
      connect(conversation) {
        const turn: RunningTurn = { conversation, live: newLiveTurn, controller, feedback: [], onEvent }
        running.set(conversation.id, turn)
        return {
          person: personAt(turn, answers),
          emit: (event) => emit(turn, event),
          takeQueued: () => takeQueued(turn),
        }
      },
    }
  }

  async function start(request: StartRequest): Promise<StartedTurn> {
    const compacts = 'projectId' in request.in && request.text?.trim() === '/compact'
    const expanded =
      compacts || request.text === undefined
        ? undefined
        : await expandPrompt(services.storage, services.extensions, request.in.root, request.text)
    const link = linkFor(request, request.answers, expanded?.warning ? [expanded.warning] : [])
    const text = expanded?.text
    const { model, turn, ...started } = await startTurn(
      services,
      { ...request, text, compact: request.compact ?? compacts },
      link,
    )
    if (request.wantsTitle && text !== undefined && !('projectId' in request.in))
      titles.add({
        conversationId: started.conversation.id,
        turn,
        model,
        message: { text, attachments: request.attachments },
      })
    return started
  }

  function startAndTrack(request: StartRequest): Promise<StartedTurn> {
    const started = start(request)
    const over = started.then(({ ended }) => ended)
    track(over)
    titles.yieldTo(over)
    return started
  }

  return {
    reviews,
    /** Rejects with a `UserError`, having stored nothing, if the turn cannot start. Events may arrive before it resolves. */
    start: startAndTrack,
    goOn,
    cancelTitle: titles.cancel,
    /** Runs checks as a turn without a model, which can be watched and stopped like any other. */
    recheck(request: Recheck & Observer): Promise<StartedTurn> {
      const started = import('./recheck').then(({ startRecheck }) => startRecheck(services, request, linkFor(request)))
      track(started.then(({ ended }) => ended))
      return started
    },
    /** Returns the function that unsubscribes. */
    subscribe(listener: (event: ConversationEvent) => void): () => void {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    /** The most urgent state among the running conversations that match. */
    activity(matches: (conversation: Conversation) => boolean): Activity {
      const turns = [...running.values()].filter((turn) => matches(turn.conversation))
      if (turns.some((turn) => turn.live.questions.length > 0)) return 'waiting'
      return turns.length > 0 ? 'running' : 'done'
    },
    /** The ids of the conversations in which this process runs a turn. */
    running: () => [...running.keys()],
    live: (conversationId: string) => running.get(conversationId)?.live,
    stop: (conversationId: string) => running.get(conversationId)?.controller.abort(),
    /** Answering a question that has been answered or withdrawn meanwhile is no error. */
    answer: (questionId: string, answer: Answer) => openQuestions.get(questionId)?.(answer),
    /** Queues a message for the running turn's next step, and gives its text as queued, if there was still a turn to take it. */
    async steer(conversationId: string, message: Message): Promise<{ text: string } | undefined> {
      const root = running.get(conversationId)?.conversation.root
      const expanded = root && (await expandPrompt(services.storage, services.extensions, root, message.text))
      const turn = running.get(conversationId)
      if (!turn || !expanded) return undefined
      if (expanded.warning) turn.feedback.push({ type: 'notice', level: 'warning', text: expanded.warning })
      emit(turn, {
        type: 'queued',
        queued: [...turn.live.queued, { ...message, text: expanded.text, id: crypto.randomUUID() }],
      })
      return { text: expanded.text }
    },
    /** Says whether the message was still queued. */
    takeBack(conversationId: string, messageId: string): boolean {
      const turn = running.get(conversationId)
      if (!turn?.live.queued.some(({ id }) => id === messageId)) return false
      emit(turn, { type: 'queued', queued: turn.live.queued.filter(({ id }) => id !== messageId) })
      return true
    },
    /** Takes the conversation, but not its files, back to just before that message. */
    rewind: (conversationId: string, entryId: number): void =>
      announceRewind(conversationId, history.rewind(conversationId, entryId)),
    /** Stops every turn, and waits for its end. */
    async close(): Promise<void> {
      closing.abort()
      await Promise.all([...unfinished, titles.close()])
    },
  }
}
