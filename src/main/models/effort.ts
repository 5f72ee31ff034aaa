import type { LanguageModelV4CallOptions } from '@ai-sdk/provider'
import type { Effort } from '@shared/settings'

/** The SDKs turn this into the nearest level or budget that the model has. */
export const reasoningOf = (effort: Effort = 'default'): Pick<LanguageModelV4CallOptions, 'reasoning'> =>
  effort === 'default' ? {} : { reasoning: effort }

export const thinks = (effort: Effort = 'default'): boolean => effort !== 'default' && effort !== 'none'
