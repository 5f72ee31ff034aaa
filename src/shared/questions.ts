import type { Phrase } from './i18n'
import type { Rule } from './trust'
import type { FileDiff } from './views'

export type Subject =
  | { kind: 'command'; command: string; cwd: string }
  | { kind: 'paths'; paths: string[] }
  | { kind: 'text'; text: string }

/** What a front end puts to a person. `reasons` say why it asks, and `from` names the sub-agent that does. */
export type Question = { from?: string } & (
  | {
      kind: 'approval'
      /** The id that the model gave the call. */
      callId: string
      title: Phrase
      subject: Subject
      reasons: Phrase[]
      /** What `Always allow` would save. It is absent where no rule can settle the question. */
      rules?: Rule[]
      warning?: Phrase
    }
  | { kind: 'review'; files: FileDiff[]; reasons: Phrase[] }
  /** From `ask_user`. The answer is a `text`, an option or the person's own words; a refusal skips it. */
  | { kind: 'question'; text: string; options: string[] }
)

/** `rules` are saved for the project. `note` is passed on to the model. */
export type Answer = { allow: true; rules?: Rule[]; text?: string } | { allow: false; note?: string }

/** Rejects when `signal` aborts, and takes the question away. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer>
