// Markdown with front matter that people write for the agent: prompts, skills and sub-agents.
import { readdirSync, statSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { attempt, messageOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { monorepoFolders } from '../base/repository'
import { createPathJudge } from '../workspace/path-permissions'
import { draftCeilingOf, isWithin, realPath, realPathIfAny, showPath } from '../workspace/paths'
import { decode } from '../workspace/text/codec'
import { parseAuthored, type Authored } from './front-matter'

const MAX_FILE_BYTES = 256 * 1024
const MAX_DEPTH = 5

export interface Place {
  root: string
  home: string
  settings: Settings
}

/** What became of one file. With neither `item` nor `warning`, the user has switched it off. */
export interface Loaded<Item> {
  file: string
  item?: Item
  warning?: Phrase
}

export const itemsIn = <Item>(loaded: Loaded<Item>[]): Item[] => loaded.flatMap(({ item }) => (item ? [item] : []))

export const firstOfEachName = <Item extends { name: string }>(items: Item[]): Item[] =>
  items.filter((item) => item === items.find(({ name }) => name === item.name))

/** In order, without hidden ones. Most projects have no such folder. */
export const pathsIn = (folder: string): string[] =>
  (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name))

export const markdownIn = (folder: string): string[] => pathsIn(folder).filter((path) => path.endsWith('.md'))

/** With subfolders, each of which is entered once however many links lead there. */
export function filesUnder(folder: string, ending = /\.md$/, entered = new Set<string>(), depth = 0): string[] {
  const isFolder = attempt(() => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
  const real = isFolder && realPathIfAny(folder, folder)
  if (!real || entered.has(real) || depth > MAX_DEPTH) return []
  entered.add(real)
  return pathsIn(folder).flatMap((path) => (ending.test(path) ? path : filesUnder(path, ending, entered, depth + 1)))
}

/** The project or its draft, and the folders above it in its repository. */
export const projectFolders = (root: string): string[] => monorepoFolders(root, draftCeilingOf(root))

export const oneLine = (text: string, length: number): string =>
  text.replaceAll(/\s+/g, ' ').slice(0, length).toWellFormed()

export const isSecret = (place: Place, real: string): boolean =>
  createPathJudge('', { ...place, rules: [], fullOutputs: new Set() }).isSecret(real)

/** A file that a project brings must lie `within` its folder. `make` gives the item, or why there is none. */
export async function loadAuthored<Item>(
  place: Place,
  file: string,
  within: string | undefined,
  make: (read: Authored, path: string) => Omit<Loaded<Item>, 'file'>,
): Promise<Loaded<Item>> {
  const { root, settings } = place
  if (settings.disabledSources.includes(file)) return { file }
  const path = showPath(root, file)
  const skipped = (why: 'outside' | 'unreadable', cause = '') => ({
    file,
    warning: phrase(`instructions.${why}`, { path, cause }),
  })
  try {
    const real = realPath(root, file)
    if ((within !== undefined && !isWithin(within, real)) || isSecret(place, real)) return skipped('outside')
    const stats = await stat(real)
    const text = stats.isFile() && stats.size <= MAX_FILE_BYTES && decode(await readFile(real), settings.encoding)?.text
    if (!text) return skipped('unreadable', 'empty, or not a text file of at most 256 KB')
    return { file, ...make(await parseAuthored(text), path) }
  } catch (error) {
    return skipped('unreadable', messageOf(error))
  }
}
