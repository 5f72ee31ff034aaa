import { join } from 'node:path'
import { phraseOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import { settingsSchema, type Settings } from '@shared/settings'
import { isObject, readSettingsFile, type Json } from './file'

export type { SettingEdit } from './file'

export interface LoadedSettings {
  settings: Settings
  /** The user's settings file. */
  file: string
  /** Bad values, each replaced by a safe one. */
  errors: Phrase[]
  warnings: Phrase[]
  /** A file could not be parsed, so nobody knows what it denies. No turn starts. */
  unreadable: boolean
}

type Report = Pick<LoadedSettings, 'errors' | 'warnings'>

export const userSettingsFile = (home: string): string => join(home, 'settings.json')

function put(data: Json, path: PropertyKey[], value: unknown): void {
  const parent = path.slice(0, -1).reduce<unknown>((inner, key) => (inner as Record<PropertyKey, unknown>)[key], data)
  const key = path.at(-1) ?? ''
  if (value !== undefined) Reflect.set(parent as object, key, value)
  else if (Array.isArray(parent)) parent.splice(Number(key), 1)
  else Reflect.deleteProperty(parent as object, key)
}

/** Reports unknown keys and bad values, and takes them out of `data`. A bad permission becomes `ask`. */
function clean(data: Json, file: string, report: Report): Json {
  for (;;) {
    const issue = settingsSchema.safeParse(data).error?.issues[0]
    if (!issue) return data
    if (issue.code === 'unrecognized_keys') {
      for (const name of issue.keys) {
        report.warnings.push(phrase('settings.unknownKey', { file, key: [...issue.path, name].join('.') }))
        put(data, [...issue.path, name], undefined)
      }
    } else {
      const cause = issue.message.replace(/^Invalid \w+: /, '')
      report.errors.push(phrase('settings.badValue', { file, key: issue.path.join('.'), cause }))
      put(data, issue.path, issue.path[0] === 'permissions' && issue.path.length === 2 ? 'ask' : undefined)
    }
  }
}

/** Objects merge by key and lists add up. Otherwise `over` wins, except over a `deny`. */
function mergeValues(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [...(under as unknown[]), ...(over as unknown[])]
  if (!isObject(under) || !isObject(over)) return over === undefined || under === 'deny' ? under : over
  return Object.fromEntries(Object.keys({ ...under, ...over }).map((key) => [key, mergeValues(under[key], over[key])]))
}

export function loadSettings(home: string, overrides: Json = {}): LoadedSettings {
  const file = userSettingsFile(home)
  const report: Report = { errors: [], warnings: [] }
  let user: Json | undefined
  try {
    user = clean(readSettingsFile(file), file, report)
  } catch (error) {
    report.errors.push(phraseOf(error))
  }
  const settings = settingsSchema.parse(
    mergeValues(user, clean(structuredClone(overrides), 'the command line', report)),
  )
  return { settings, file, ...report, unreadable: user === undefined }
}
