// What every check is given, and how it says what it has found.
import type { Finding } from '@shared/channels/doctor'
import { phrase, type MessageKey, type MessageValues, type Phrase } from '@shared/i18n'
import type { Core } from '../app/core'

export interface Subject {
  home: string
  /** The project, if one is open. */
  root?: string
  core?: Core
  /** Why there is no core. */
  failure?: Phrase
}

/** The text and the fix are filled in from the same values. */
export const finding = (
  level: Finding['level'],
  key: MessageKey,
  values?: MessageValues,
  fix?: MessageKey,
): Finding => ({
  level,
  text: phrase(key, values),
  fix: fix && phrase(fix, values),
})
