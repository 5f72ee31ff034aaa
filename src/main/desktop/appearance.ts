// The theme and the language of the windows and the menus.
import { app, nativeTheme } from 'electron'
import { currentLanguage, languageFor, setLanguage, type Language } from '@shared/i18n'
import type { Settings } from '@shared/settings'

/** Ahead of the current language while a catalogue loads. */
let chosen: Language = currentLanguage()

/** Says whether the language has changed. */
export async function followAppearance({ theme, locale }: Pick<Settings, 'theme' | 'locale'>): Promise<boolean> {
  if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme
  const wanted = languageFor(locale, app.getPreferredSystemLanguages())
  if (wanted === chosen) return false
  await setLanguage((chosen = wanted))
  return true
}
