import type { Verdict } from './checks'
import type { Entry, ToolCall, Usage } from './conversation'
import type { Phrase } from './i18n'
import { NO_USAGE } from './usage'

export type TurnEndReason = 'done' | 'stopped' | 'max_steps' | 'max_cost' | 'timeout' | 'check_failed' | 'error'

export interface TurnEnd {
  reason: TurnEndReason
  /** The text of the last reply. */
  answer: string
  changedFiles: string[]
  refusals: { name: string; title: Phrase; reason?: Phrase }[]
  usage: Usage
  /** What the checks say of the turn's last bytes. Empty if none has run. */
  checks: Verdict['checks']
  changedTests?: string[]
}

/** The end of a turn in which the model has said and done nothing that can be reported. */
export const emptyEnd = (reason: TurnEndReason): TurnEnd => ({
  reason,
  answer: '',
  changedFiles: [],
  refusals: [],
  usage: NO_USAGE,
  checks: [],
})

/** Everything a front end hears of a turn. */
export type TurnEvent =
  | { type: 'turn_start'; turn: number; draft?: { id: string; path: string } }
  /** Part of the reply being streamed. The next `reply` entry holds all of it. */
  | { type: 'text' | 'reasoning'; delta: string }
  /** The request failed and will be sent again, so what was streamed of its reply is void. */
  | { type: 'retry'; cause: Phrase }
  /** What the turn waits for, if that is neither the model nor a call. Without `text`, the wait is over. */
  | { type: 'status'; text?: Phrase }
  /** A call is taken up. Its `result` entry ends it. */
  | { type: 'call_start'; call: ToolCall; title: Phrase }
  /** Sent once the entry is stored. A failure is a `notice` of level `error`. */
  | { type: 'entry'; entry: Entry }
  /** From the sub-agent that the call `callId` runs, in a conversation of its own, from `turn_start` to `turn_end`. */
  | { type: 'subagent'; callId: string; conversationId: string; name: string; event: TurnEvent }
  | ({ type: 'turn_end' } & TurnEnd)
