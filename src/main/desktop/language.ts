// The language of the windows and the menus. Only the user's own settings file chooses it.
import { app } from 'electron'
import { currentLanguage, languageFor, setLanguage } from '@shared/i18n'
import { homeFolder } from '../settings/home'

let first: Promise<unknown> | undefined

/** Says whether the language has changed. */
export async function followLanguage(): Promise<boolean> {
  const { loadSettings } = await import('../settings/load')
  const wanted = languageFor(loadSettings(homeFolder()).own.locale, app.getPreferredSystemLanguages())
  const before = currentLanguage()
  await setLanguage(wanted)
  return wanted !== before
}

export const languageChosen = (): Promise<unknown> => (first ??= followLanguage())
