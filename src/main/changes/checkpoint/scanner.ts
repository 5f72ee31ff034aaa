// The thread that scans projects. It keeps each one's latest snapshot, in memory and beside the stored bytes.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { attempt, causeOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { ChangeSet } from '../../api/files'
import type { Targets } from '../../policy/shell/targets'
import { lstatIfReachable } from '../../workspace/paths'
import { serve } from '../../base/thread'
import { openBlobs } from '../../workspace/write/blobs'
import {
  conformCopy,
  differingNames,
  digestOf,
  outsideSources,
  sourcesIn,
  withChanges,
  type Sources,
} from '../checks/sources'
import {
  fileVersion,
  loadBaseline,
  notePaths,
  removeBaseline,
  saveBaseline,
  saveSnapshot,
  type SavedSnapshot,
  type StoredBaseline,
} from './baseline'
import { compare, type Difference } from './compare'
import { expireKept, keep, planKeeping, releaseKept, type KeepPlan, type Loss } from './keep'
import { pathsOf, type TargetPaths } from './operands'
import {
  markTime,
  isBetween,
  isCurrentAt,
  isCurrentSince,
  lateWrites,
  markEnd,
  type CommandEndMark,
  type LateWrite,
} from './overlap'
import { finderIn, problemOf, type Folder } from './snapshot'
import { repositoryChange, repositoryState, type RepositoryChange } from './repository'
import { scan, storeWithProgress, type Scan } from './scan'
import { snapshotFile, sweep } from './store'

const SAVE_AFTER_MS = 2000
/** After a scan this slow, the project is scanned again, so that a save made meanwhile does not count as the command's. */
const SLOW_COPY_MS = 500
/** A project below both of these is scanned or copied so quickly that waiting for it costs less than arranging not to. */
const SMALL = { paths: 1000, bytes: 20 * 1024 * 1024 }
/** A scan stands for the present until this long after its end. */
const JUST_ENDED_MS = 50

export interface Listener {
  /** Sent only while a copy is slow enough to be noticed. */
  progress(root: string, done: number, total: number): void
}

interface ScannedFolder {
  root: string
  maxBytes: number
}

export interface ScanRequest extends ScannedFolder {
  targets: Targets
}

/** The command before a new one, and when the new one was asked for. */
interface Predecessor {
  id: number
  askedAt: number
}

export interface CoverageForecast {
  /** Why the snapshot does not cover the project, or not all of it. */
  problem?: Phrase
  loss?: Loss
}

export interface WatchStart extends CoverageForecast {
  /** Keeping this file failed, though it had seemed possible. */
  failure?: { path: string; cause: string }
}

interface Findings extends Difference, Pick<StoredBaseline, 'root' | 'copied' | 'overwritten' | 'traits'> {
  repositories: RepositoryChange[]
  late: LateWrite[]
  /** Why the project could not be scanned. Only what the command named was compared. */
  problem?: Phrase
}

const home = workerData as string
const blobs = openBlobs(home)
const latest = new Map<string, Folder>()
const saved = new Map<string, SavedSnapshot>()
const baselines = new Map<number, StoredBaseline>()
/** The watched commands whose second scan need not be waited for, with the paths that each names. */
const overlapping = new Map<number, { named: string[]; end?: CommandEndMark }>()
/** The scan after the latest such command. */
let lastScan: { id: number; root: string; found: Scan; end: CommandEndMark; at: number } | undefined
const saving = setTimeout(saveAll, SAVE_AFTER_MS)

const fileOf = (root: string): string => snapshotFile(blobs.folder, root)

const save = (root: string, snapshot: Folder): void => void saved.set(root, saveSnapshot(fileOf(root), snapshot))

function saveAll(): void {
  for (const [root, snapshot] of latest) {
    // One that a sweep has removed meanwhile names bytes that are gone. After a failure the older one stays.
    if (saved.get(root)?.snapshot !== snapshot && fs.existsSync(fileOf(root))) attempt(() => save(root, snapshot))
  }
}

/** Loads the last snapshot, unless it is missing, damaged or swept. Touching its file marks its content as in use. */
function previousOf(root: string): Folder | undefined {
  const file = fileOf(root)
  try {
    fs.utimesSync(file, new Date(), new Date())
    if (latest.has(root)) return latest.get(root)
    const version = fileVersion(file)
    const snapshot = JSON.parse(fs.readFileSync(file, 'utf8')) as Folder
    saved.set(root, { file, version, snapshot })
    latest.set(root, snapshot)
  } catch {
    latest.delete(root)
  }
  return latest.get(root)
}

function complete(root: string, found: Scan): Scan {
  const snapshot = storeWithProgress(blobs, found, (done, total) => void listener.progress.asEvent(root, done, total))
  found.close()
  const known = latest.get(root)
  latest.set(root, snapshot)
  if (!known) attempt(() => save(root, snapshot))
  else if (known !== snapshot) saving.refresh()
  return found
}

/** Gives the reason, for people, if the scan fails or leaves files out. */
function tryScan(work: () => Scan): { found?: Scan; problem?: Phrase } {
  try {
    const found = work()
    return { found, problem: found.isOverLimit ? phrase('undo.tooBig') : undefined }
  } catch (error) {
    return problemOf(error)
  }
}

const scanNow = ({ root, maxBytes }: ScannedFolder): Scan =>
  scan({ root, home, maxBytes, previous: previousOf(root), keepsCoverage: false })

function takeSnapshot(request: ScannedFolder): Scan {
  const found = scanNow(request)
  const scannedAt = performance.now()
  complete(request.root, found)
  return performance.now() - scannedAt < SLOW_COPY_MS ? found : complete(request.root, scanNow(request))
}

const keepingFor = ({ root, targets }: ScanRequest, paths: TargetPaths, snapshot?: Folder): KeepPlan =>
  planKeeping({ root, home, store: blobs.folder, snapshot, targets, paths })

const namedIn = ({ overwritten, mentioned, removed, moves }: TargetPaths): string[] => [
  ...new Set([...overwritten, ...removed, ...moves.flatMap(({ from, to }) => [from, ...to]), ...mentioned]),
]

/** The scan after the previous command, if it has just ended and has missed no change from before the next was asked for. */
function reusableScan({ id, askedAt }: Predecessor, request: ScanRequest, paths: TargetPaths) {
  const { root } = request
  if (!lastScan || lastScan.id !== id || lastScan.root !== root) return undefined
  const { found, end, at } = lastScan
  if (performance.now() - at > JUST_ENDED_MS || previousOf(root) !== found.snapshot) return undefined
  if (!isCurrentSince(root, found, askedAt, end.time)) return undefined
  const plan = keepingFor(request, paths, found.snapshot)
  const isCurrent = isCurrentAt(root, found.snapshot, [...namedIn(paths), ...plan.found.map(({ path }) => path)])
  const now = isCurrent ? markTime(blobs.folder, root) : undefined
  return now && { found, plan, gap: [end.time, now] satisfies StoredBaseline['gap'] }
}

/** Each folder's sources as they were last listed. */
const listings = new Map<string, { snapshot: Folder; sources: Sources; digest: string }>()

function listSources(folder: ScannedFolder) {
  const { snapshot } = takeSnapshot(folder)
  const known = listings.get(folder.root)
  if (known?.snapshot === snapshot) return known
  const sources = sourcesIn(folder.root, snapshot)
  const listing = { snapshot, sources, digest: digestOf(sources) }
  listings.set(folder.root, listing)
  return listing
}

const scanner = {
  /** Stands for the folder's sources with `changes` written. If `since` is the digest last given, it names what differs from that. */
  fingerprint(folder: ScannedFolder, changes: ChangeSet, since?: string): { digest: string; changed?: string[] } {
    const earlier = listings.get(folder.root)
    const { sources, digest } = listSources(folder)
    if (changes.length > 0) return { digest: digestOf(withChanges(folder.root, sources, changes)) }
    return {
      digest,
      changed: since && earlier?.digest === since ? differingNames(earlier.sources, sources) : undefined,
    }
  },

  sourceNames: (folder: ScannedFolder): string[] => [...listSources(folder).sources.keys()],

  /** Gives a scratch copy the sources that `original` would have with `changes` written. */
  conformCopy(copy: ScannedFolder, original: ScannedFolder, changes: ChangeSet): void {
    const wanted = withChanges(original.root, listSources(original).sources, changes)
    conformCopy(blobs, copy.root, listSources(copy).sources, wanted)
  },

  /** Drops what is known of a folder that is being removed. */
  forget(root: string): void {
    for (const known of [latest, saved, listings]) known.delete(root)
    fs.rmSync(fileOf(root), { force: true })
  },

  /** Says what cannot be covered or kept. It then takes a small project's first snapshot, unless that `isUnderWay`. */
  prepare(request: ScanRequest, isUnderWay: boolean): CoverageForecast & { lacksSnapshot?: boolean } {
    const { root, targets } = request
    const previous = previousOf(root)
    const paths = pathsOf({ ...targets, exposed: [], mentioned: [] })
    // An older snapshot holds no more than a new one would, so it can tell that all is well.
    if (previous && !keepingFor(request, paths, previous).loss) return {}
    const { found, problem } = tryScan(() => scanNow(request))
    found?.close()
    const isFirst = found !== undefined && !previous && !isUnderWay
    const isSmall =
      isFirst && found.paths < SMALL.paths && found.unread.reduce((sum, { node }) => sum + node.size, 0) < SMALL.bytes
    if (isSmall) setImmediate(() => latest.has(root) || complete(root, found))
    return { problem, loss: keepingFor(request, paths, found?.snapshot).loss, lacksSnapshot: isFirst && !isSmall }
  },

  /**
   * Unless `mayLose`, nothing is begun if something that the command would destroy cannot be kept. `follows` is the
   * command before, if Outrigger has changed nothing since.
   */
  begin(id: number, request: ScanRequest, mayLose: boolean, follows?: Predecessor): WatchStart {
    const { root, maxBytes, targets } = request
    const early = follows && pathsOf(targets)
    const reused = early && reusableScan(follows, request, early)
    const { found, problem } = tryScan(() => reused?.found ?? takeSnapshot(request))
    const snapshot = found?.snapshot
    const paths = reused ? early : pathsOf(targets)
    const plan = reused?.plan ?? keepingFor(request, paths, snapshot)
    if (plan.loss && !mayLose) return { loss: plan.loss }
    const { entries, failure } = keep(blobs.folder, String(id), plan)
    if (failure && !mayLose) return { failure: { path: failure.path, cause: causeOf(failure.error) } }
    const copied = [...paths.copied, ...paths.moves.map(({ from }) => from).filter((from) => lstatIfReachable(from))]
    const baseline: StoredBaseline = {
      root,
      maxBytes,
      snapshot,
      kept: entries,
      noted: notePaths(root, home, snapshot, paths),
      repositories: Object.fromEntries((found?.repositories ?? []).map((folder) => [folder, repositoryState(folder)])),
      traits: targets.traits,
      copied,
      overwritten: [...paths.overwritten, ...paths.moves.flatMap(({ to }) => to)],
      explainsCopies: targets.traits.includes('makesCopies') || copied.length > 0,
      startedAt: Date.now(),
      gap: reused?.gap,
    }
    if (found && found.paths >= SMALL.paths) {
      // Only a scan tells that a file was saved, and a file outside it, such as a key, must not get into the store.
      const nodeAt = finderIn(root, snapshot)
      const isCovered = (path: string): boolean =>
        nodeAt(path) ? nodeAt(path)?.kind === 'file' : nodeAt(dirname(path))?.kind === 'folder'
      overlapping.set(id, { named: namedIn(paths).filter(isCovered) })
    }
    baselines.set(id, baseline)
    // On a full disk the command can still be compared, unless Outrigger also crashes.
    const write = (): void => attempt(() => saveBaseline(blobs.folder, id, baseline, saved.get(root)))
    // Starting a shell takes longer than this write, so only a command that is known to destroy something waits for it.
    if (entries.length + paths.removed.length + paths.moves.length > 0) write()
    else setImmediate(() => baselines.has(id) && write())
    return { problem }
  },

  /** Notes that the command has ended. True if `end` can then tell later writes from the command's. */
  markEnd(id: number): boolean {
    const command = overlapping.get(id)
    const baseline = baselines.get(id)
    if (command && baseline) command.end = markEnd(blobs, baseline, command.named)
    return command?.end !== undefined
  },

  /** Compares the project after a command, even one that another process began. Throws if its baseline is gone. */
  end(id: number, isCheck = false): Findings & { byproducts: string[] } {
    const baseline = baselines.get(id) ?? loadBaseline(blobs.folder, id)
    const { root, maxBytes, snapshot: previous, copied, overwritten, traits, gap } = baseline
    let scannedAt = 0
    const { found, problem } = previous
      ? tryScan(() => {
          const scanned = scan({ root, home, maxBytes, previous, keepsCoverage: true })
          scannedAt = performance.now()
          return complete(root, scanned)
        })
      : { problem: phrase('undo.noSnapshot') }
    const at = performance.now()
    const compared = compare(blobs, baseline, found?.snapshot)
    if (gap) compared.changes = compared.changes.filter((change) => !isBetween(change, gap))
    const end = overlapping.get(id)?.end
    // What was scanned first is long out of date after a slow copy.
    const isReusable = end && found && !problem && !found.hasOldCoverage && at - scannedAt < JUST_ENDED_MS
    lastScan = isReusable ? { id, root, found, end, at } : undefined
    const written = [
      ...compared.changes.flatMap(({ path, after }) => (after.kind === 'absent' ? [] : path)),
      ...compared.uncovered.filter((path) => lstatIfReachable(path)),
    ]
    return {
      ...compared,
      late: end && found ? lateWrites(blobs, root, found.snapshot, compared.changes, end) : [],
      byproducts: isCheck && found ? outsideSources(root, found.snapshot, written) : [],
      root,
      copied,
      overwritten,
      traits,
      repositories: (found?.repositories ?? []).flatMap(
        (folder) => repositoryChange(folder, baseline.repositories[folder], traits.includes('usesStash')) ?? [],
      ),
      problem: found ? undefined : problem,
    }
  },

  /** Call this once the journal has the command's changes. If `needed` is given, only those kept files stay. */
  release(id: number, needed?: string[]): void {
    const keptAny = baselines.get(id)?.kept.length !== 0
    baselines.delete(id)
    overlapping.delete(id)
    removeBaseline(blobs.folder, id)
    if (needed && keptAny) releaseKept(blobs.folder, String(id), needed)
  },
  dropKept: (places: string[]): void =>
    places.forEach((place) => fs.rmSync(join(blobs.folder, place), { force: true })),
  takeGrowth: (): number => blobs.takeGrowth(),
  expireKept: (): void => expireKept(blobs.folder),
  saveAll,
  async sweep(limitBytes: number): Promise<number> {
    const db = (await import('../../store/database')).openDatabase(home)
    try {
      saveAll()
      return sweep(db, blobs.folder, limitBytes)
    } finally {
      db.close()
    }
  },
}

export type Scanner = typeof scanner

const listener = serve<Listener>(scanner)
