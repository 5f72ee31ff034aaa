// The part of a running turn that is not stored yet. The main process and the window build it from the same events.
import type { Message } from './conversation'
import type { TurnEvent } from './events'
import type { Phrase } from './i18n'
import type { Question } from './questions'

interface PendingQuestion {
  id: string
  question: Question
}

export type QueuedMessage = Message & { id: string }

export interface LiveAgent {
  conversationId: string
  name: string
  /** How many entries it has stored. */
  stored: number
  /** Absent once it has ended. */
  live?: LiveTurn
}

export interface LiveTurn {
  text: string
  reasoning: string
  status?: Phrase
  /** Started, and without a result so far. */
  calls: { id: string; title: Phrase; agent?: LiveAgent }[]
  /** A review is listed here only to say that the turn waits: `reviews` pushes carry it. */
  questions: PendingQuestion[]
  /** Steering messages that the model has not been given yet. */
  queued: QueuedMessage[]
}

export type LiveEvent =
  TurnEvent | { type: 'queued'; queued: QueuedMessage[] } | { type: 'questions'; questions: PendingQuestion[] }

export const newLiveTurn: LiveTurn = { text: '', reasoning: '', calls: [], questions: [], queued: [] }

/** What has happened, at whatever depth of sub-agents. */
export const innermost = (event: LiveEvent): LiveEvent => (event.type === 'subagent' ? innermost(event.event) : event)

/** The sub-agents of the running calls, and theirs. */
export const agentsIn = (live?: LiveTurn): LiveAgent[] =>
  live?.calls.flatMap(({ agent }) => (agent ? [agent, ...agentsIn(agent.live)] : [])) ?? []

export const findAgent = (live: LiveTurn | undefined, conversationId: string): LiveAgent | undefined =>
  agentsIn(live).find((agent) => agent.conversationId === conversationId)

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
    case 'subagent': {
      const { callId, conversationId, name, event: inner } = event
      const after = (agent?: LiveAgent): LiveAgent => ({
        conversationId,
        name,
        stored: (agent?.stored ?? 0) + Number(inner.type === 'entry'),
        live: advance(agent?.live, inner),
      })
      return {
        ...live,
        calls: live.calls.map((call) => (call.id === callId ? { ...call, agent: after(call.agent) } : call)),
      }
    }
    case 'turn_end':
      return undefined
  }
}
