// What the menu offers for the word at the caret.
import { phraseOf } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import { mentionOf } from './attach'
import { matchCommands } from './slash-commands'

export interface Trigger {
  kind: 'paths' | 'commands'
  query: string
  /** The part of the text that a choice replaces. */
  start: number
  end: number
}

export interface Suggestion {
  label: string
  /** Which characters of the label matched. */
  indexes?: number[]
  description?: string
  insert: string
  /** It takes no arguments, so choosing it runs it. */
  runs?: boolean
}

export interface Suggestions {
  items: Suggestion[]
  warnings: Phrase[]
}

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const before = text.slice(0, caret)
  const end = caret + (/^[\p{L}\p{N}_./-]*/u.exec(text.slice(caret))?.[0].length ?? 0)
  if (/^\/[^\s/]*$/.test(before)) return { kind: 'commands', query: before.slice(1), start: 0, end }
  // Not inside a word, where it is an address.
  const query = /(?<![^\s([{"'])@(\S{0,200})$/.exec(before)?.[1]
  return query === undefined ? undefined : { kind: 'paths', query, start: caret - query.length - 1, end }
}

export async function suggest(projectId: number, kind: Trigger['kind'], query: string): Promise<Suggestions> {
  if (kind === 'paths') {
    const outcome = await window.outrigger.request('composer.paths', { projectId, query })
    if (!outcome.ok) return { items: [], warnings: [outcome.error] }
    const items = outcome.value.map(({ path, indexes }) => ({ label: path, indexes, insert: mentionOf(path) }))
    return { items, warnings: [] }
  }
  try {
    const { commands, warnings } = await matchCommands(projectId, query)
    const items = commands.map(({ name, description, run }) => ({
      label: `/${name}`,
      description,
      insert: `/${name}`,
      runs: run !== undefined,
    }))
    return { items, warnings }
  } catch (error) {
    return { items: [], warnings: [phraseOf(error)] }
  }
}
