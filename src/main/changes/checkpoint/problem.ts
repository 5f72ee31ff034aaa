import { messageOf, UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'

/** Why a command is not covered, for people. */
export const problemOf = (error: unknown): { problem: Phrase } => ({
  problem: error instanceof UserError ? error.phrase : phrase('undo.scanFailed', { cause: messageOf(error) }),
})
