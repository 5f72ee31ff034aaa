// Between the states of the journal and git's objects. Git stores what its filters make of a file, so hunks are carried
// into a commit in that form, and not in the form that the file has on disk.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pLimit from 'p-limit'
import type { PathState } from '@shared/views'
import { decodeName, nativePath } from '../../base/file-names'
import { splitObjects } from '../../workspace/git'
import type { Blobs } from '../../workspace/write/blobs'
import { ABSENT, isExecutable } from '../../workspace/write/state'
import { fromRecords, toRecords } from './records'
import { gitBytes, gitText, type UserRepository } from './user-git'

export const MODE = { file: '100644', executable: '100755', link: '120000', submodule: '160000' }
const FILTERS_AT_ONCE = 8

export interface GitEntry {
  mode: string
  id: string
  /** In the index only: it is a side of a conflict, or the user has told git to overlook its changes. */
  mark?: 'unmerged' | 'overlooked'
}

/** By path from the top of the repository. */
export type GitEntries = Map<string, GitEntry>

const splitAtTab = (record: string): [fields: string[], name: string] => [
  record.slice(0, record.indexOf('\t')).split(' '),
  record.slice(record.indexOf('\t') + 1),
]

export async function entriesOfCommit(repository: UserRepository, commit?: string): Promise<GitEntries> {
  const records = commit ? fromRecords(await gitBytes(repository, ['ls-tree', '-r', '-z', commit])) : []
  return new Map(records.map(splitAtTab).map(([[mode = '', , id = ''], name]) => [name, { mode, id }]))
}

export async function entriesOfIndex(repository: UserRepository): Promise<GitEntries> {
  const records = fromRecords(await gitBytes(repository, ['ls-files', '--stage', '-v', '-z']))
  return new Map(
    records.map(splitAtTab).map(([[tag, mode = '', id = '', stage], name]) => {
      const mark = stage !== '0' ? 'unmerged' : tag === 'H' ? undefined : 'overlooked'
      return [name, { mode, id, mark }]
    }),
  )
}

export const isSameEntry = (a?: GitEntry, b?: GitEntry): boolean => a?.id === b?.id && a?.mode === b?.mode

/** Copies the entries' content into the store. */
export async function statesOfEntries(
  repository: UserRepository,
  blobs: Blobs,
  entries: (GitEntry | undefined)[],
): Promise<PathState[]> {
  const ids = [...new Set(entries.flatMap((entry) => entry?.id ?? []))]
  const output = await gitBytes(repository, ['cat-file', '--batch'], { input: ids.map((id) => `${id}\n`).join('') })
  const contents = new Map(splitObjects(output, ids.length).map((bytes, at) => [ids[at], bytes]))
  return entries.map((entry): PathState => {
    const bytes = contents.get(entry?.id)
    if (!entry || !bytes) return ABSENT
    if (entry.mode === MODE.link) return { kind: 'link', target: decodeName(bytes) }
    return { kind: 'file', ...blobs.put(bytes), mode: entry.mode === MODE.executable ? 0o755 : 0o644 }
  })
}

/** Writes states that are in git's form already into the repository. Gives no entry for an absent one. */
export async function entriesOfStates(
  repository: UserRepository,
  blobs: Blobs,
  states: PathState[],
): Promise<(GitEntry | undefined)[]> {
  const hashes = states.map((state) => {
    if (state.kind === 'link') return blobs.put(Buffer.from(nativePath(state.target))).hash
    return state.kind === 'file' ? state.hash : undefined
  })
  const stored = [...new Set(hashes.filter((hash) => hash !== undefined))]
  const input = stored.map((hash) => `${blobs.pathOf(hash)}\n`).join('')
  const listed = await gitText(repository, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { input })
  const ids = new Map(listed.split('\n').map((id, at) => [stored[at], id]))
  return states.map((state, at) => {
    const id = hashes[at] && ids.get(hashes[at])
    const mode = state.kind === 'link' ? MODE.link : isExecutable(state) ? MODE.executable : MODE.file
    return id ? { mode, id } : undefined
  })
}

/** Gives a file's state as git would store it. `committed` is what `HEAD` has under that name. */
export type Clean = (name: string, state: PathState, committed: PathState) => Promise<PathState>

/** The names whose content git changes in more than its line ends. */
async function filteredAmong(repository: UserRepository, names: string[]): Promise<Set<string>> {
  const args = ['check-attr', '--stdin', '-z', 'filter', 'ident', 'working-tree-encoding']
  const fields = fromRecords(await gitBytes(repository, args, { input: toRecords(names) }))
  return new Set(fields.filter((_, at) => at % 3 === 0 && !['unspecified', 'unset'].includes(fields[at + 2] ?? '')))
}

/** The filtered objects go to a folder of their own, so that a commit which is only looked at leaves no trace. */
export async function withClean<T>(
  repository: UserRepository,
  blobs: Blobs,
  names: string[],
  work: (clean: Clean) => Promise<T>,
): Promise<T> {
  const filtered = await filteredAmong(repository, names)
  const variables = { GIT_OBJECT_DIRECTORY: await mkdtemp(join(tmpdir(), 'outrigger-objects-')) }
  const limit = pLimit(FILTERS_AT_ONCE)

  async function cleanBytes(name: string, bytes: Buffer, committed: PathState): Promise<Buffer> {
    if (!filtered.has(name)) {
      // `git add` leaves the line ends of a file that was committed with CRLF, which `hash-object` cannot know.
      const old = committed.kind === 'file' ? await blobs.get(committed.hash) : undefined
      if (!bytes.includes('\r\n') || old?.includes('\r\n')) return bytes
    }
    const args = ['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin', `--path=${name}`]
    const id = await gitText(repository, args, { input: bytes, variables })
    return gitBytes(repository, ['cat-file', 'blob', id], { variables })
  }

  const known = new Map<string, Promise<{ hash: string; size: number } | undefined>>()
  const clean: Clean = async (name, state, committed) => {
    if (state.kind === 'link') return { kind: 'link', target: state.target }
    if (state.kind !== 'file') return ABSENT
    const key = `${state.hash} ${name}`
    const cleaning =
      known.get(key) ??
      limit(async () => {
        const bytes = await blobs.get(state.hash)
        return bytes && blobs.put(await cleanBytes(name, bytes, committed))
      })
    known.set(key, cleaning)
    // Bytes that the store has lost keep their hash, and merge with nothing.
    const { hash, size } = (await cleaning) ?? state
    return { kind: 'file', hash, size, mode: state.mode }
  }
  try {
    return await work(clean)
  } finally {
    await rm(variables.GIT_OBJECT_DIRECTORY, { recursive: true, force: true })
  }
}
