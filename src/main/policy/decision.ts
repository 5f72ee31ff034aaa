import type { Phrase } from '@shared/i18n'
import type { Verdict } from '@shared/settings'
import type { Rule } from '@shared/trust'

export interface Decision {
  verdict: Verdict
  /** Names the setting or rule that decided. */
  reason: Phrase
  /** Neither a flag nor a rule can answer this question. */
  personOnly?: boolean
  /** It is about reading, so nothing that the call learned may reach the model before the answer. */
  guardsContent?: boolean
  /** It is about reading a secret, which the model may see once this is answered. */
  readsSecret?: boolean
  /** It is about a part of a command line that changes nothing. */
  onlyReads?: boolean
  /** A command asks only because no rule covers it. The sandbox and `autoExecute` lift these, and no others. */
  byDefault?: boolean
  /** A command has a destructive form that no rule names. A rule for a shell that runs it does not answer this. */
  isDestructive?: boolean
  /** Only `cwdWriteFile` asks, which a conversation can be set to answer. */
  isPlainEdit?: boolean
  /** A yes to it lets a command change files in a mode that changes none. */
  liftsMode?: boolean
  /** An `ask` rule of another agent's names the command. */
  byAskRule?: boolean
  /** Saving this would settle the question for good. */
  rule?: Rule
}

/** Whether the line that these decisions are about leaves every file as it is. */
export const changesNothing = (decisions: Decision[]): boolean =>
  decisions.every(({ onlyReads, guardsContent }) => onlyReads ?? guardsContent)
