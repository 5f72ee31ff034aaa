import { phrase, inEnglish, type MessageKey, type MessageValues, type Phrase } from './i18n'

/** A failure that a person can act on: one sentence with the cause and the next step, shown without a stack. */
export class UserError extends Error {
  readonly phrase: Phrase

  constructor(key: MessageKey, values?: MessageValues) {
    const text = phrase(key, values)
    super(inEnglish(text))
    this.phrase = text
  }
}

/** A wrong flag, folder or setting. The command line exits with 2. */
export class UsageError extends UserError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined

/** What the system said, for the `cause` of a message. */
export const causeOf = (error: unknown): string => codeOf(error) ?? messageOf(error)

/** Runs work whose failure means only that there is nothing to get, such as reading a file that may be gone. */
export function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** The last code is how SQLite says that it cannot grow its shared memory file. */
export const isDiskFull = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE'].includes(codeOf(error) ?? '')

export function phraseOf(error: unknown): Phrase {
  if (error instanceof UserError) return error.phrase
  return isDiskFull(error) ? phrase('error.diskFull') : phrase('error.unexpected', { cause: messageOf(error) })
}

/** Gives undefined for text that is not JSON. */
export const parseJson = (text: string): unknown => attempt((): unknown => JSON.parse(text))
