// A draft's net change: what the draft holds now, against its base.
import { basename, dirname, join } from 'node:path'
import { attempt } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { listFolder } from '../../base/file-names'
import { createThread, withThread, type Thread } from '../../base/thread'
import { addToCounter } from '../../store/database'
import { baseVersionOf, syncsOf, type BaseStates } from '../../store/drafts'
import { intoDraft, intoProject, nameIn, type DraftPlaces } from '../../workspace/draft-places'
import { isWithin, lstatIfReachable, showPath, upwards } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { captureState, sameState, storedDocument } from '../../workspace/write/state'
import { isRegenerable } from '../checkpoint/regenerable'
import { STORED_BYTES } from '../checkpoint/store'
import { ignoredAmong } from '../ignored'
import { identifyingHash } from '../undo/reverse'
import type { BaseWorker, Comparison, Difference, Listener, ScannedState } from './base-worker'
import workerFile from './base-worker?modulePath'
import { historyOf, type DraftHistory } from './history'

/** Ignored text that programs write as they run. Binary files are told by their content. */
const RUN_OUTPUT = /\.(log|tsbuildinfo|pid|lcov)$|^(\.(coverage|eslintcache|stylelintcache)|coverage\.\w+|junit\.xml)$/
/** Stands for a large file's content at the draft's start, when the folder no longer has it. It matches nothing. */
const UNKNOWN: PathState = { kind: 'file', hash: 'unknown', size: 0 }

export interface NetChange extends Pick<DraftHistory, 'resetByGit'> {
  /** From the base to the draft, at the paths of the project. */
  changes: ChangeSet
  baseVersion: string
  /** What the user had at those paths, without the draft's earlier applications. */
  usersStates: Map<string, PathState>
  /** The commit that each repository was at when the draft was made, by its path in the project. */
  commits: Map<string, string | undefined>
  /** The ignored paths that have changed and do not come back, as people see them. */
  staying: string[]
  /** The files at or under those that the agent has written with a file tool. */
  writtenStaying: string[]
}

/** Each piece of work has a thread of its own, so that drafts do not wait for each other, and a stop can end it. */
export function withBaseWorker<T>(
  { home, db }: Storage,
  work: (worker: ReturnType<Thread<BaseWorker>['use']>) => Promise<T>,
  { signal, progress = () => {} }: Partial<Listener> & { signal?: AbortSignal } = {},
): Promise<T> {
  const workAndCount: typeof work = async (worker) => {
    const result = await work(worker)
    const growth = await worker.takeGrowth()
    if (growth > 0) attempt(() => addToCounter(db, STORED_BYTES, growth))
    return result
  }
  return withThread(createThread<BaseWorker>(workerFile, home, { progress }), workAndCount, signal)
}

/** Where the base has moved on since the draft's start. With `kind`, only by syncs of that kind. */
export function movedBase({ db }: Storage, id: string, kind?: 'update'): Map<string, PathState> {
  const syncs = syncsOf(db, id).filter((sync) => (kind ?? sync.kind) === sync.kind)
  return new Map(syncs.flatMap(({ states }) => Object.entries(states)))
}

/** The states for a sync, from changes at the project's paths. */
export const baseStatesOf = (places: DraftPlaces, states: [path: string, state: PathState][]): BaseStates =>
  Object.fromEntries(states.map(([path, state]) => [nameIn(places.projectTop, path), state]))

/** The copy points links that left it, or that named the project, at other paths. This gives the project's own form. */
function asInProject(places: DraftPlaces, state: PathState): PathState {
  if (state.kind === 'file') return { kind: 'file', hash: state.hash, size: state.size, mode: state.mode }
  return state.kind === 'link' ? { kind: 'link', target: intoProject(places, state.target) } : state
}

/** Without git, nothing need name installed packages and caches as ignored. Gives the test for a name in one of those. */
function createInstalledTest({ top, projectTop }: DraftPlaces): (name: string) => boolean {
  const known = new Map([['.', false]])
  return function isInstalled(name): boolean {
    const isMade =
      known.get(name) ??
      (isInstalled(dirname(name)) ||
        [top, projectTop].some((side) => isRegenerable(join(side, name), { isIgnored: false })))
    known.set(name, isMade)
    return isMade
  }
}

/** A file that is gone, with a new one of the same content, has moved. */
export function withMoves(changes: ChangeSet): ChangeSet {
  const removed = changes.filter(({ before, after }) => after.kind === 'absent' && identifyingHash(before))
  const sources = Map.groupBy(removed, ({ before }) => identifyingHash(before))
  return changes.map((change) => {
    const candidates = change.before.kind === 'absent' ? (sources.get(identifyingHash(change.after)) ?? []) : []
    const sameName = candidates.findIndex(({ path }) => basename(path) === basename(change.path))
    const [source] = candidates.splice(Math.max(0, sameName), 1)
    return source ? { ...change, movedFrom: source.path } : change
  })
}

export async function netChangeOf(storage: Storage, places: DraftPlaces, createdAt: number): Promise<NetChange> {
  const { blobs } = storage
  const { id, top, projectTop, projectRoot } = places
  const baseVersion = baseVersionOf(storage.db, id)
  const moved = movedBase(storage, id)
  const updated = movedBase(storage, id, 'update')
  const { resetByGit, written } = historyOf(storage, places)
  const writtenNames = [...written].map(([path, wasNew]): [string, boolean] => [nameIn(projectTop, path), wasNew])
  const { differences, ignoredFolders, commits }: Comparison = await withBaseWorker(storage, (worker) =>
    worker.compareDraft(places, [...moved.keys()], writtenNames),
  )
  const isInstalled = '' in commits ? () => false : createInstalledTest(places)
  const isFolder = ({ base, now }: Difference): boolean =>
    [base, now].every(({ kind }) => kind === 'folder' || kind === 'absent')
  const ignored = await ignoredAmong(
    top,
    differences.filter((difference) => !isFolder(difference)).map(({ name }) => join(top, name)),
  )

  /** A large file is read only once it has changed. The folder has its old content, unless that was touched too. */
  async function baseOf(path: string, state: ScannedState): Promise<PathState> {
    if (state.kind !== 'unread') return asInProject(places, state)
    const stats = lstatIfReachable(path)
    return stats?.isFile() && stats.ctimeMs < createdAt ? asInProject(places, await captureState(blobs, path)) : UNKNOWN
  }

  /** Of ignored files, only an edit or a removal of the user's own text comes back, as that of `.env` does. */
  async function stays({ name, base, now }: Difference): Promise<boolean> {
    if (!ignored.has(join(top, name))) return false
    const before = moved.get(name) ?? base
    if (before.kind !== 'file' || now.kind === 'unread' || RUN_OUTPUT.test(basename(name))) return true
    return (await storedDocument(blobs, before, 'auto')) === undefined
  }

  const changes: Change[] = []
  const usersStates = new Map<string, PathState>()
  const staying = ignoredFolders.map((name) => join(projectTop, name))
  for (const difference of differences) {
    const { name, base, now } = difference
    const path = join(projectTop, name)
    const own = join(top, name)
    // What the agent has written with a file tool is its work, and no package manager's.
    if (!written.has(path) && isInstalled(isFolder(difference) ? name : dirname(name))) continue
    if (await stays(difference)) {
      const isNamed = ignoredFolders.some((folder) => name.startsWith(`${folder}/`))
      if (now.kind !== 'absent' && !isNamed && !RUN_OUTPUT.test(basename(name))) staying.push(path)
      continue
    }
    // Sockets and pipes are not read either.
    if (now.kind === 'unread' && !lstatIfReachable(own)?.isFile()) continue
    const before = moved.get(name) ?? (await baseOf(path, base))
    const after = asInProject(places, now.kind === 'unread' ? await captureState(blobs, own) : now)
    if (sameState(before, after)) continue
    changes.push({ path, before, after })
    usersStates.set(path, updated.get(name) ?? (base.kind === 'unread' ? before : asInProject(places, base)))
  }

  // A new folder that holds only what stays in the draft stays too.
  const isEmpty = (path: string): boolean =>
    attempt(() => listFolder(join(top, nameIn(projectTop, path))))?.length === 0
  const isNewFolder = ({ before, after }: Change): boolean => before.kind === 'absent' && after.kind === 'folder'
  const needed = new Set(
    changes.filter((it) => !isNewFolder(it) || isEmpty(it.path)).flatMap(({ path }) => upwards(path)),
  )
  const sorted = changes.filter(({ path }) => needed.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1))
  return {
    changes: withMoves(sorted),
    baseVersion,
    usersStates,
    resetByGit,
    commits: new Map(Object.entries(commits).map(([name, commit]) => [join(projectTop, name), commit ?? undefined])),
    staying: staying.map((path) => showPath(projectRoot, path)),
    writtenStaying: [...written.keys()]
      .filter((path) => staying.some((place) => isWithin(place, path)) && lstatIfReachable(intoDraft(places, path)))
      .map((path) => showPath(projectRoot, path)),
  }
}
