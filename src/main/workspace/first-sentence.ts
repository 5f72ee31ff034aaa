import { messageOf } from '@shared/errors'

/** An error's first sentence. The rest is advice to the model, which a person has no use for. */
export const firstSentenceOf = (error: unknown): string => messageOf(error).split('. ')[0] ?? ''
