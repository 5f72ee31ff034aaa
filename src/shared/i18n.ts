import { createInstance } from 'i18next'
import { en } from './locales/en'

type WithoutPlural<Key> = Key extends `${infer Base}_${'one' | 'other'}` ? Base : Key
export type MessageKey = WithoutPlural<keyof typeof en>
export type MessageValues = Record<string, string | number>

/** Text for people, kept as data so that it is translated where it is shown. A plain string is shown as it is. */
export type Phrase = string | { key: MessageKey; values?: MessageValues }

const catalogue = createInstance()
void catalogue.init({
  lng: 'en',
  fallbackLng: 'en',
  resources: { en: { translation: en } },
  initAsync: false,
  keySeparator: false,
  nsSeparator: false,
  // React and the command line escape for their own medium.
  interpolation: { escapeValue: false },
})

export type Language = 'en' | 'zh-CN'

let language: Language = 'en'

export const currentLanguage = (): Language => language

/** Sets the language of the window and the app's menus. The command line stays in English. */
export async function setLanguage(wanted: Language): Promise<void> {
  if (!catalogue.hasResourceBundle(wanted, 'translation'))
    catalogue.addResourceBundle(wanted, 'translation', (await import('./locales/zh-CN')).zhCN)
  language = wanted
}

/** `preferred` are the system's languages, the first choice first. Traditional Chinese is not served Simplified. */
export function languageFor(setting: Language | 'system', preferred: string[]): Language {
  if (setting !== 'system') return setting
  const first = preferred.find((tag) => /^(en|zh)\b/i.test(tag.replace('_', '-')))
  return first && /^zh(?![-_](Hant|TW|HK|MO))/i.test(first) ? 'zh-CN' : 'en'
}

const translate = (lng: Language, key: MessageKey, values?: MessageValues): string =>
  catalogue.t(key, { lng, count: values?.count as number | undefined, replace: values })

export const t = (key: MessageKey, values?: MessageValues): string => translate(language, key, values)

export const phrase = (key: MessageKey, values?: MessageValues): Phrase => ({ key, values })

export const say = (text: Phrase): string => (typeof text === 'string' ? text : t(text.key, text.values))

/** The model and the log get English, whatever language people read. */
export const inEnglish = (text: Phrase): string =>
  typeof text === 'string' ? text : translate('en', text.key, text.values)
