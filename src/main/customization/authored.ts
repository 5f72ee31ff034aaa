// Markdown with front matter that people write for the agent: prompts, skills and sub-agents.
import { readdirSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { attempt, messageOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { createPathJudge } from '../workspace/path-permissions'
import { isWithin, realPath, showPath } from '../workspace/paths'

const MAX_FILE_BYTES = 256 * 1024
const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/
const FIELD = /^([\w-]+): +(\S.*(?:\n[ \t]+\S.*)*)/gm

export interface Place {
  root: string
  home: string
  settings: Settings
}

export interface Authored {
  /** A field of the front matter, if it is text. */
  field(name: string): string | undefined
  /** What is wrong with the front matter. The fields around the fault can still be read. */
  fault?: string
  body: string
}

/** In order, without hidden ones. Most projects have no such folder. */
export const pathsIn = (folder: string): string[] =>
  (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name))

export const markdownIn = (folder: string): string[] => pathsIn(folder).filter((path) => path.endsWith('.md'))

export const oneLine = (text: string, length: number): string =>
  text.replaceAll(/\s+/g, ' ').slice(0, length).toWellFormed()

export const isSecret = (place: Place, real: string): boolean =>
  createPathJudge('', { ...place, rules: [], fullOutputs: new Set() }).isSecret(real)

/** People write `Use when: …`, `Fixes issue #12` and `[file] [line]`, which YAML refuses or cuts short. */
const isProse = (key: string, value: string): boolean =>
  /^["'[{|>]/.test(value)
    ? /^(?:\[[^[\]]*\]|"[^"\\]*") +[^\s#]/.test(value)
    : key === 'description' || value.includes(': ')

async function parse(text: string): Promise<Authored> {
  const [matter = '', fields = ''] = FRONT_MATTER.exec(text) ?? []
  const quoted = fields.replace(FIELD, (field, key: string, value: string) =>
    isProse(key, value) ? `${key}: ${JSON.stringify(value.replaceAll(/\n\s+/g, ' '))}` : field,
  )
  // The failsafe schema knows only text, lists and maps.
  const document = (await import('yaml')).parseDocument(quoted, { schema: 'failsafe' })
  return {
    field(name) {
      const value = document.get(name)
      return (typeof value === 'string' && value.trim()) || undefined
    },
    fault: document.errors[0]?.message.split('\n', 1)[0]?.replace(/:$/, ''),
    body: text.slice(matter.length).trim(),
  }
}

/** A file that the project brings must lie in it. */
export async function readAuthored(
  place: Place,
  file: string,
  isProjects: boolean,
): Promise<Authored | { warning: Phrase }> {
  const { root, settings } = place
  const skipped = (why: 'outside' | 'unreadable', cause = '') => ({
    warning: phrase(`instructions.${why}`, { path: showPath(root, file), cause }),
  })
  try {
    const real = realPath(root, file)
    if ((isProjects && !isWithin(root, real)) || isSecret(place, real)) return skipped('outside')
    const stats = await stat(real)
    const { decode } = await import('../workspace/text/codec')
    const text = stats.isFile() && stats.size <= MAX_FILE_BYTES && decode(await readFile(real), settings.encoding)?.text
    return text ? await parse(text) : skipped('unreadable', 'empty, or not a text file of at most 256 KB')
  } catch (error) {
    return skipped('unreadable', messageOf(error))
  }
}
