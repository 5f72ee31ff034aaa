// What undo must know of a git repository. It is read from git's files, since starting git would double a command's cost.
import { hash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '@shared/errors'
import { gitSync } from '../../workspace/git'
import { commonFolderOf, gitFolderOf } from '../../workspace/git-folders'
import { gitRootOf, lstatIfPresent, lstatIfReachable } from '../../workspace/paths'
import { inodeIdentity } from '../../workspace/write/state'
import { fromRecords } from '../git/records'

/** The file that git leaves while each of these is unfinished. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  SQUASH_MSG: 'squash',
}

export interface RepositoryState {
  /** The inode identity of the repository's `.git`. */
  identity: string
  /** The branch is absent while `HEAD` is detached. */
  branch?: string
  /** The commit is absent in a repository that has none yet. */
  commit?: string
  /** The git command that is unfinished. */
  operation?: string
  stashes: string[]
  /** Differs once a branch or a tag has been made or deleted. */
  refsVersion: string
  /** The length of `HEAD`'s log, from which on later entries are read. */
  logBytes: number
}

export interface RepositoryChange {
  folder: string
  /** The earlier state is absent if the command made this repository. */
  before?: RepositoryState
  after: RepositoryState
  /** The git commands that took `HEAD` to another commit, as its log names them: `commit`, `pull`, `checkout`. */
  actions: string[]
}

const read = (path: string): Buffer | undefined =>
  attempt(() => (lstatIfPresent(path)?.isFile() ? readFileSync(path) : undefined))
const readText = (path: string): string | undefined => read(path)?.toString().trim()

function commitOf(common: string, ref: string): string | undefined {
  const loose = readText(join(common, ref))
  if (loose !== undefined) return loose
  const packed = read(join(common, 'packed-refs'))
  const end = packed?.indexOf(` ${ref}\n`) ?? -1
  return end < 0 ? undefined : packed?.toString('latin1', packed.lastIndexOf('\n', end) + 1, end)
}

/** Fingerprints the refs by name and not by time, since git locks a branch in its folder even to leave it as it is. */
function refsVersionOf(common: string): string {
  const names = ['refs/heads', 'refs/tags'].map((name) =>
    attempt(() => readdirSync(join(common, name), { recursive: true })),
  )
  return hash('sha1', `${String(names)} ${lstatIfPresent(join(common, 'packed-refs'))?.size}`)
}

const linesOf = (text = ''): string[] => text.split('\n').filter(Boolean)

const REFTABLE_HEAD = 'ref: refs/heads/.invalid'

/** The reftable format is binary, so there git itself is asked. */
function refsOf(folder: string, common: string, head: string): Pick<RepositoryState, 'branch' | 'commit' | 'stashes'> {
  if (head === REFTABLE_HEAD) {
    const ask = (...args: string[]): string[] => linesOf(gitSync(folder, args)?.toString())
    return {
      branch: ask('symbolic-ref', '--quiet', '--short', 'HEAD')[0],
      commit: ask('rev-parse', '--quiet', '--verify', 'HEAD')[0],
      stashes: ask('stash', 'list', '--format=%H'),
    }
  }
  const stashes = linesOf(readText(join(common, 'logs/refs/stash'))).map((line) => line.split(' ')[1] ?? '')
  const ref = /^ref: (refs\/heads\/(.+))/.exec(head)
  return { branch: ref?.[2], commit: ref?.[1] ? commitOf(common, ref[1]) : head, stashes }
}

/** The branch that is checked out around `folder`, or else the commit. It is cheap enough to ask every second. */
export function checkoutOf(folder: string): string | undefined {
  const top = gitRootOf(folder)
  const head = top && readText(join(gitFolderOf(top), 'HEAD'))
  if (!top || !head) return undefined
  const { branch, commit } =
    head === REFTABLE_HEAD
      ? refsOf(top, top, head)
      : { branch: /^ref: refs\/heads\/(.+)/.exec(head)?.[1], commit: head }
  return branch ?? commit?.slice(0, 7)
}

/** Returns undefined if `folder` is not the top of a repository. */
export function repositoryState(folder: string): RepositoryState | undefined {
  const stats = lstatIfReachable(join(folder, '.git'))
  const own = gitFolderOf(folder)
  const head = readText(join(own, 'HEAD'))
  if (!stats || head === undefined) return undefined
  const common = commonFolderOf(own)
  return {
    identity: inodeIdentity(stats),
    ...refsOf(folder, common, head),
    refsVersion: refsVersionOf(common),
    operation: Object.entries(OPERATIONS).find(([name]) => lstatIfPresent(join(own, name)))?.[1],
    logBytes: lstatIfPresent(join(own, 'logs/HEAD'))?.size ?? 0,
  }
}

function actionsSince(folder: string, logBytes: number): string[] {
  const entries = read(join(gitFolderOf(folder), 'logs/HEAD'))?.toString('utf8', logBytes)
  const actions = linesOf(entries).flatMap((line) => {
    const [, from, to, action = ''] = /^(\w+) (\w+) [^\t]*\t?([\w-]*(?: \(merge\))?)/.exec(line) ?? []
    return from === to ? [] : action
  })
  return [...new Set(actions)]
}

/** Returns undefined if nothing that undo cares about has changed, unless `always` is set. */
export function repositoryChange(
  folder: string,
  known: RepositoryState | undefined,
  always: boolean,
): RepositoryChange | undefined {
  const after = repositoryState(folder)
  if (!after) return undefined
  const before = known?.identity === after.identity ? known : undefined
  const essence = (state?: RepositoryState): string => JSON.stringify({ ...state, logBytes: 0 })
  if (!always && essence(before) === essence(after)) return undefined
  return { folder, before, after, actions: actionsSince(folder, before?.logBytes ?? 0) }
}

const trackedByFolder = new Map<string, { version: string; paths: Set<string> }>()

/** The files in the index of the repository at `folder`, and the folders above them. Git runs only if the index has changed. */
export function trackedPaths(folder: string): Set<string> {
  const index = lstatIfReachable(join(gitFolderOf(folder), 'index'))
  const version = `${index?.ino} ${index?.size} ${index?.mtimeMs}`
  const known = trackedByFolder.get(folder)
  if (known?.version === version) return known.paths
  const paths = new Set<string>()
  const listing = index && gitSync(folder, ['ls-files', '-z'])
  for (const name of listing ? fromRecords(listing) : [])
    for (let path = join(folder, name); path !== folder && !paths.has(path); path = dirname(path)) paths.add(path)
  trackedByFolder.set(folder, { version, paths })
  return paths
}
