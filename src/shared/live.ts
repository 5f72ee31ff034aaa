// The part of a running turn that is not stored yet. The main process and the window build it from the same events.
import type { Message } from './conversation'
import type { TurnEvent } from './events'
import type { Phrase } from './i18n'
import type { Question } from './questions'

export interface PendingQuestion {
  id: string
  question: Question
}

export type QueuedMessage = Message & { id: string }

export interface LiveTurn {
  text: string
  reasoning: string
  status?: Phrase
  /** Started, and without a result so far. */
  calls: { id: string; title: Phrase }[]
  /** A review is listed here only to say that the turn waits: `reviews` pushes carry it. */
  questions: PendingQuestion[]
  /** Steering messages that the model has not been given yet. */
  queued: QueuedMessage[]
}

export type LiveEvent =
  TurnEvent | { type: 'queued'; queued: QueuedMessage[] } | { type: 'questions'; questions: PendingQuestion[] }

export const newLiveTurn: LiveTurn = { text: '', reasoning: '', calls: [], questions: [], queued: [] }

/** Returns undefined once the turn has ended. */
export function advance(live: LiveTurn | undefined = newLiveTurn, event: LiveEvent): LiveTurn | undefined {
  switch (event.type) {
    case 'turn_start':
      return live
    case 'text':
    case 'reasoning':
      return { ...live, [event.type]: live[event.type] + event.delta }
    case 'retry':
      return { ...live, text: '', reasoning: '' }
    case 'status':
      return { ...live, status: event.text }
    case 'call_start':
      return { ...live, calls: [...live.calls, { id: event.call.id, title: event.title }] }
    case 'queued':
      return { ...live, queued: event.queued }
    case 'questions':
      return { ...live, questions: event.questions }
    case 'entry': {
      const { entry } = event
      if (entry.type === 'reply') return { ...live, text: '', reasoning: '' }
      if (entry.type === 'result') return { ...live, calls: live.calls.filter((call) => call.id !== entry.callId) }
      return live
    }
    case 'turn_end':
      return undefined
  }
}
