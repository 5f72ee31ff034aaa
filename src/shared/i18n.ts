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
  resources: { en: { translation: en } },
  initAsync: false,
  keySeparator: false,
  nsSeparator: false,
  // React and the command line escape for their own medium.
  interpolation: { escapeValue: false },
})

export function t(key: MessageKey, values?: MessageValues): string {
  return catalogue.t(key, { count: values?.count as number | undefined, replace: values })
}

export const phrase = (key: MessageKey, values?: MessageValues): Phrase => ({ key, values })

export const say = (text: Phrase): string => (typeof text === 'string' ? text : t(text.key, text.values))
