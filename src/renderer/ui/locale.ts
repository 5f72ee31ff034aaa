// The main process writes the language into the page, and reloads it on a change.
import type { Language } from '@shared/i18n'

export const pageLanguage = document.documentElement.lang as Language

/** For dates and numbers. In English they follow the system's region. */
export const formats = pageLanguage === 'en' ? undefined : pageLanguage
