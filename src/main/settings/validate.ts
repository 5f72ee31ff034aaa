import { phrase, type Phrase } from '@shared/i18n'
import { settingsSchema } from '@shared/settings'
import type { Json } from './file'

/** Compiling a parser for the settings would take longer than their few parses. */
export const SELDOM = { jitless: true }

export interface Report {
  /** Bad values, each replaced by a safe one. */
  errors: Phrase[]
  warnings: Phrase[]
}

const PERMISSION = /^permissions\.\w+$|^tools\..+\.(autoExecute|outsideWorkspace)$/

function put(data: Json, path: PropertyKey[], value: unknown): void {
  const parent = path.slice(0, -1).reduce<unknown>((inner, key) => (inner as Record<PropertyKey, unknown>)[key], data)
  const key = path.at(-1) ?? ''
  if (value !== undefined) Reflect.set(parent as object, key, value)
  else if (Array.isArray(parent)) parent.splice(Number(key), 1)
  else Reflect.deleteProperty(parent as object, key)
}

/** Reports unknown keys and bad values, and takes them out of `data`. A bad permission becomes `ask`. */
export function clean(data: Json, file: string, report: Report): Json {
  // From the last to the first, so that taking an item out of a list moves none that is still to come.
  for (const issue of settingsSchema.safeParse(data, SELDOM).error?.issues.toReversed() ?? []) {
    if (issue.code === 'unrecognized_keys') {
      for (const name of issue.keys) {
        report.warnings.push(phrase('settings.unknownKey', { file, key: [...issue.path, name].join('.') }))
        put(data, [...issue.path, name], undefined)
      }
    } else {
      const key = issue.path.join('.')
      const cause = issue.message.replace(/^Invalid \w+: /, '')
      report.errors.push(phrase('settings.badValue', { file, key, cause }))
      put(data, issue.path, PERMISSION.test(key) ? 'ask' : undefined)
    }
  }
  return data
}
