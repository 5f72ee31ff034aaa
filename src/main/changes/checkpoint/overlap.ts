// The scan after a command runs while the model thinks, and may serve as the next command's first. Files can be saved
// meanwhile, so their times say which of the changes that a scan finds were made outside the command.
import { statSync, utimesSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { attempt } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { listFolder } from '../../base/file-names'
import { isWithin, lstatIfReachable, upwards } from '../../workspace/paths'
import type { Blobs } from '../../workspace/write/blobs'
import { ABSENT, sameContent } from '../../workspace/write/state'
import { readState, type Baseline } from './compare'
import { PATHS_PER_TIME, TICK_MS, tickOf, type Scan } from './scan'
import { childPath, finderIn, isSameStamp, stampOf, type Folder, type Node, type Stamp } from './snapshot'

/** Of the paths that a command names, this many are read as soon as it ends. */
const READ_AT_END = 20

/** A reading of the clock that stamps the files of one device. It lags behind `Date.now()`, or is a server's. */
export interface DiskTime {
  device: number
  ms: number
}

export interface CommandEndMark {
  time: DiskTime
  /** What the command left at the paths that it names. */
  states: Map<string, PathState | undefined>
  /** Whether the command left anything at a path. Undefined inside a folder that is new or ignored. */
  existed(path: string): boolean | undefined
}

/** A path that was written or removed after the command's end. `atEnd` is what the command had left there, if that is known. */
export interface LateWrite {
  path: string
  atEnd?: PathState
}

/** Nothing may be touched in the project, so the clock is read at the store. Undefined if that is another disk's, or too coarse. */
function diskTime(store: string, root: string): DiskTime | undefined {
  return attempt(() => {
    utimesSync(store, new Date(), new Date())
    const { dev, ctimeMs } = statSync(store)
    return dev === statSync(root).dev && tickOf(ctimeMs) === TICK_MS.fine ? { device: dev, ms: ctimeMs } : undefined
  })
}

/** Returns once the clock has moved on, so that what was written before has at most this time, and what follows a later one. */
export function markTime(store: string, root: string): DiskTime | undefined {
  const time = diskTime(store, root)
  for (let waited = 0; time && waited < TICK_MS.fine; waited++) {
    if ((diskTime(store, root)?.ms ?? 0) > time.ms) return time
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
  }
  return undefined
}

/** A removal leaves no time of its own behind, so the folders that the command has touched are listed as it ends. */
function noteNames({ root, snapshot, startedAt }: Baseline): CommandEndMark['existed'] {
  const listings = new Map<string, Set<string> | undefined>()
  function visit(path: string, folder: Folder): void {
    const stats = lstatIfReachable(path)
    if (!stats?.isDirectory()) return void listings.set(path, stats && new Set())
    if (!isSameStamp(folder.stamp, stampOf(stats)) || stats.ctimeMs > startedAt - TICK_MS.fine)
      listings.set(
        path,
        attempt(() => new Set(listFolder(path))),
      )
    for (const child of folder.children) if (child.kind === 'folder') visit(childPath(path, child.name), child)
  }
  if (snapshot) visit(root, snapshot)

  const oldAt = finderIn(root, snapshot)
  return function existed(path): boolean | undefined {
    if (!isWithin(root, path)) return undefined
    if (path === root) return true
    const folder = dirname(path)
    const above = existed(folder)
    if (!above) return above
    if (oldAt(folder)?.kind !== 'folder') return undefined
    return listings.has(folder) ? listings.get(folder)?.has(basename(path)) : oldAt(path) !== undefined
  }
}

export function markEnd(blobs: Blobs, baseline: Baseline, named: string[]): CommandEndMark | undefined {
  const time = markTime(blobs.folder, baseline.root)
  if (!time) return undefined
  const present = named.filter((path) => lstatIfReachable(path))
  const states: CommandEndMark['states'] = new Map(named.map((path) => [path, ABSENT]))
  for (const [index, path] of present.entries())
    states.set(path, index < READ_AT_END ? attempt(() => readState(blobs, path)) : undefined)
  return { time, states, existed: noteNames(baseline) }
}

export function lateWrites(
  blobs: Blobs,
  root: string,
  snapshot: Folder,
  changes: ChangeSet,
  end: CommandEndMark,
): LateWrite[] {
  const nodeAt = finderIn(root, snapshot)
  // Both times must be late: an indexer's attribute moves only one, and a date that the command set only the other.
  const isLate = (stamp?: Stamp): boolean => stamp !== undefined && Math.min(stamp[2], stamp[3]) > end.time.ms
  const removed = changes.filter(({ path, after }) => after.kind === 'absent' && end.existed(path))
  const removedPaths = new Set(removed.map(({ path }) => path))
  const removedHashes = new Set(removed.flatMap(({ before }) => (before.kind === 'file' ? before.hash : [])))
  return changes.flatMap(({ path, before, after, movedFrom = '' }): LateWrite | [] => {
    if (before.kind === 'absent' && end.existed(path) === false) return { path, atEnd: ABSENT }
    // A removal that stands may have left the file's last copy under another name.
    const isCopy = before.kind === 'absent' && after.kind === 'file' && after.size > 0 && removedHashes.has(after.hash)
    if (isCopy) return { path }
    if (removedPaths.has(path) || removedPaths.has(movedFrom)) return { path, atEnd: end.states.get(path) ?? before }
    const stats = after.kind === 'file' ? lstatIfReachable(path) : undefined
    if (stats?.dev !== end.time.device || !isLate(stampOf(stats))) return []
    // A scan reads files after it has stamped them all, so a save may have come between the two.
    const wasSeen = isLate(nodeAt(path)?.stamp) || sameContent(after, attempt(() => readState(blobs, path)) ?? after)
    return wasSeen ? { path, atEnd: end.states.get(path) } : []
  })
}

/** Whether a change was made between the end of one command and the start of the next. A removal is dated by its folder. */
export function isBetween({ path, after }: Change, [from, to]: [DiskTime, DiskTime]): boolean {
  const dated = after.kind === 'absent' ? upwards(dirname(path)).find((folder) => lstatIfReachable(folder)) : path
  const stats = dated === undefined ? undefined : lstatIfReachable(dated)
  return stats?.dev === from.device && stats.ctimeMs > from.ms && stats.ctimeMs <= to.ms
}

/**
 * Looks again at the paths that the scan had passed by the time `askedAt`. If they are unchanged, it knows as much as a
 * scan that began only then.
 */
export function isCurrentSince(root: string, { snapshot, times }: Scan, askedAt: number, end: DiskTime): boolean {
  const firstLater = times.findIndex((time) => time > askedAt)
  let left = firstLater < 0 ? Infinity : firstLater * PATHS_PER_TIME
  function isCurrent(path: string, node: Node): boolean {
    if (node.kind === 'skipped') return true
    const stats = lstatIfReachable(path)
    // The clock has moved on since the command's end, so only a later save can hide behind a fresh stamp.
    if (!stats || !isSameStamp(node.stamp, stampOf(stats)) || (node.isFresh && stats.ctimeMs > end.ms)) return false
    const children = node.kind === 'folder' ? node.children : []
    return children.every((child) => left-- <= 0 || isCurrent(childPath(path, child.name), child))
  }
  return isCurrent(root, snapshot)
}

/** Whether the snapshot still holds each of these paths as it is now, if it looks there at all. */
export function isCurrentAt(root: string, snapshot: Folder, paths: string[]): boolean {
  const nodeAt = finderIn(root, snapshot)
  return paths.every((path) => {
    if (nodeAt(dirname(path))?.kind !== 'folder') return true
    const stats = lstatIfReachable(path)
    return isSameStamp(nodeAt(path)?.stamp, stats && stampOf(stats))
  })
}
