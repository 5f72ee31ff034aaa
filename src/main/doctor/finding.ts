import type { Finding } from '@shared/channels/doctor'
import { phrase, type MessageKey, type MessageValues } from '@shared/i18n'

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
