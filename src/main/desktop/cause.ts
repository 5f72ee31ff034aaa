import { codeOf, messageOf } from '@shared/errors'

/** What the system said, for the `cause` of a message. */
export const causeOf = (error: unknown): string => codeOf(error) ?? messageOf(error)
