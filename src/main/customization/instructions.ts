// A project's AGENTS.md files: the root's before the first request, a subfolder's once a file under it is read.
import { readFile, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { EntryBody } from '@shared/conversation'
import { messageOf } from '@shared/errors'
import { phrase } from '@shared/i18n'
import { startOf } from '../api/limits'
import { RESULT_LIMIT } from '../api/tool'
import { isWithin, lstatIfPresent, realPath, showPath, upwards } from '../workspace/paths'
import { decode } from '../workspace/text/codec'

const NAMES = ['AGENTS.md', 'CLAUDE.md']
const MAX_FILE_BYTES = 1024 * 1024

export interface Instructions {
  /** The entries to add for the folders from the root down to each of `folders`. Each is looked at once a turn. */
  forFolders(folders: string[]): Promise<EntryBody[]>
}

export interface InstructionSource {
  root: string
  encoding: string
  /** The conversation so far. A file that it holds unchanged is not sent again. */
  entries: readonly EntryBody[]
  isSecret(path: string): boolean
}

export function createInstructions({ root, encoding, entries, ...source }: InstructionSource): Instructions {
  const sent = new Map(entries.flatMap((entry) => (entry.type === 'instructions' ? [[entry.path, entry.text]] : [])))
  const visited = new Set<string>()

  async function load(file: string): Promise<EntryBody[]> {
    const path = showPath(root, file)
    const warning = (key: 'outside' | 'unreadable' | 'cut', cause = ''): EntryBody => ({
      type: 'notice',
      level: 'warning',
      text: phrase(`instructions.${key}`, { path, cause }),
    })
    try {
      const real = realPath(root, file)
      if (!isWithin(root, real) || source.isSecret(real)) return [warning('outside')]
      const stats = await stat(real)
      const content =
        stats.isFile() && stats.size <= MAX_FILE_BYTES ? decode(await readFile(real), encoding)?.text.trim() : undefined
      if (content === undefined) return [warning('unreadable', 'not a text file of at most 1 MB')]

      const kept = startOf(content, RESULT_LIMIT.bytes)
      const scope = dirname(file) === root ? 'this project' : `everything under ${showPath(root, dirname(file))}/`
      const rest = kept === content ? '' : '\n[The file goes on. Read the rest with read_file.]'
      const text = `Instructions for ${scope}, from ${path}:\n\n${kept}${rest}`
      if (content === '' || sent.get(path) === text) return []
      return [{ type: 'instructions', path, text }, ...(rest ? [warning('cut')] : [])]
    } catch (error) {
      return [warning('unreadable', messageOf(error))]
    }
  }

  return {
    async forFolders(folders) {
      const added: EntryBody[] = []
      for (const folder of folders.flatMap((inner) => upwards(inner).reverse())) {
        if (!isWithin(root, folder) || visited.has(folder)) continue
        visited.add(folder)
        const file = NAMES.map((name) => join(folder, name)).find((candidate) => lstatIfPresent(candidate))
        if (file) added.push(...(await load(file)))
      }
      return added
    },
  }
}
