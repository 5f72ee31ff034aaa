import type { Phrase } from '@shared/i18n'
import type { Verdict } from '@shared/settings'

export interface Decision {
  verdict: Verdict
  /** Names the setting or rule that decided. */
  reason: Phrase
  /** Neither a flag nor a rule can answer this question. */
  personOnly?: boolean
  /** It is about reading, so nothing that the call learned may reach the model before the answer. */
  guardsContent?: boolean
}
