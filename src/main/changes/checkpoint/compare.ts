// Works out what a command did, from the snapshots around it and from what was noted of places that they do not cover.
import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { attempt } from '@shared/errors'
import { COVERAGE } from '@shared/undo'
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'
import { linkTarget, nativePath } from '../../base/file-names'
import { isGitFolder, lstatIfReachable, upwards } from '../../workspace/paths'
import { modeOf } from '../../workspace/write/access'
import type { Blobs } from '../../workspace/write/blobs'
import { attributesAt, ownerIn } from '../../workspace/write/attributes'
import { ABSENT, sameContent, sameState } from '../../workspace/write/state'
import type { KeptEntry } from './keep'
import { tickOf } from './scan'
import {
  childPath,
  childrenOf,
  identityOf,
  isUnwritten,
  nodesIn,
  stampOf,
  stateOf,
  type Folder,
  type Node,
  type Stamp,
} from './snapshot'
import { isKept, unreadContent } from './store'

const RUNTIME_FILE = /\.(pid|lock|sock|tmp|swp|pyc)$/
const ARCHIVE = /\.(tar|t[gx]z|tbz2?|gz|bz2|xz|zst|lz4|lzma|zip|7z|rar)$/i

/** A path that no snapshot covers, as it was before the command. Without a stamp, nothing was there. */
export interface NotedPath {
  path: string
  stamp?: Stamp
  isFolder?: boolean
}

/** All that is known of the moment before a command. */
export interface Baseline {
  root: string
  startedAt: number
  /** The snapshot is absent if the project could not be scanned. */
  snapshot?: Folder
  kept: KeptEntry[]
  noted: NotedPath[]
  /** The command names what it copies, unpacks or downloads, which accounts for old times and for archives. */
  explainsCopies: boolean
}

/** With `isBuildOutput`, it removed or overwrote a file in an ignored build folder. */
export type CommandStep = Change & { isBuildOutput?: boolean }

export interface Difference {
  changes: CommandStep[]
  /** Paths that changed and cannot be restored. */
  uncovered: string[]
  /** The uncovered paths whose content is gone and was worth keeping. */
  lost: string[]
  /** The sizes of all files that are gone, also from folders for logs and temporary files. */
  lostSizes: number[]
  /** Paths of `changes` whose new content was not made by the command, and came from nobody knows where. */
  arrivals: string[]
}

/** What lay at a path before, or lies there after. */
interface Entry {
  path: string
  stamp: Stamp
  isFolder: boolean
  /** The state is absent if the content is not known. */
  state?: PathState
  isScanned?: boolean
  isDisposable?: boolean
  isScratch?: boolean
  isBuildOutput?: boolean
  /** The number of names in a folder that is too large to follow. */
  count?: number
}

const isOlder = (timeMs: number, startedAt: number): boolean => timeMs > 0 && timeMs < startedAt - tickOf(timeMs)
const isSameInode = (one?: { stamp: Stamp }, other?: { stamp: Stamp }): boolean =>
  one !== undefined && other !== undefined && one.stamp[0] === other.stamp[0] && one.stamp[4] === other.stamp[4]
const outerFirst = (entries: Map<string, Entry>): Entry[] =>
  [...entries.values()].sort((one, other) => one.path.length - other.path.length)

/** The entries before and after the command, each by its path. */
type Sides = Record<'before' | 'after', Map<string, Entry>>

function entryOf(path: string, node: Node, isScratch: boolean): Entry {
  const state = stateOf(node)
  const skipped = node.kind === 'skipped' ? node : undefined
  const isFolder = node.kind === 'folder' || skipped?.isFolder === true
  return {
    path,
    stamp: node.stamp,
    isFolder,
    state,
    isScanned: !skipped,
    isDisposable: skipped?.isDisposable,
    isScratch,
    count: skipped?.count,
  }
}

function entryOnDisk(path: string): Entry | undefined {
  const stats = lstatIfReachable(path)
  return stats && { path, stamp: stampOf(stats), isFolder: stats.isDirectory() }
}

/** Reads the state of a file or a link that took the place of one that can be restored. */
export function readState(blobs: Blobs, path: string): PathState | undefined {
  const stats = lstatIfReachable(path)
  if (stats?.isSymbolicLink()) return { kind: 'link', target: linkTarget(path), owner: ownerIn(stats) }
  if (!stats?.isFile()) return undefined
  const read =
    stats.size <= COVERAGE.ignoredFileBytes ? attempt(() => blobs.put(readFileSync(nativePath(path)))) : undefined
  const content = read ?? unreadContent(stats)
  return { kind: 'file', ...content, mode: modeOf(stats), owner: ownerIn(stats), attributes: attributesAt(path) }
}

function holdsKeptBytes(blobs: Blobs, path: string, state: PathState): boolean {
  if (!isKept(state) || state.size !== lstatIfReachable(path)?.size) return false
  return (
    attempt(() => readFileSync(nativePath(path)).equals(readFileSync(join(blobs.folder, state.unread.keptAt)))) === true
  )
}

/** A file that was built anew has gone nowhere. One that was emptied may have been packed first, as logs are. */
function isGone(old: Entry, now: Entry | undefined): boolean {
  if (!now || !isSameInode(old, now)) return !now || old.isFolder
  return old.isFolder ? (now.count ?? 0) < (old.count ?? 0) : now.stamp[1] < old.stamp[1]
}

/** The paths that differ, each with what was there and what is there now. */
function differences(
  blobs: Blobs,
  { root, snapshot, kept, noted, startedAt }: Baseline,
  current: Folder | undefined,
): Sides {
  const before = new Map<string, Entry>()
  const after = new Map<string, Entry>()

  function visit(path: string, old: Node | undefined, now: Node | undefined, inside?: { isScratch: boolean }): void {
    if (old === now) return
    const isSame = isSameInode(old, now)
    const isSkipped = old?.kind === 'skipped' || now?.kind === 'skipped'
    const areListed = old?.kind === 'skipped' && now?.kind === 'skipped' && old.children && now.children
    const isScratch =
      inside?.isScratch === true || [old, now].some((node) => node?.kind === 'skipped' && node.isScratch)
    // The old stamp of a file in an ignored folder may be from long before the command, and a `.git` is followed through its refs.
    const isQuiet = (node: Node): boolean =>
      node.kind === 'skipped' &&
      (node.isFolder
        ? node.isDisposable === true || isGitFolder(path)
        : inside !== undefined && isOlder(node.stamp[2], startedAt))
    if (isSkipped && isSame && old && now && !areListed && (isQuiet(now) || isUnwritten(old.stamp, now.stamp))) return
    if (!(isSame && areListed)) {
      if (old) before.set(path, entryOf(path, old, isScratch))
      if (now) after.set(path, entryOf(path, now, isScratch))
      // What lies in a folder that only one side has seen cannot be compared.
      if (isSkipped && isSame) return
    }
    const olds = childrenOf(old)
    const nows = childrenOf(now)
    for (const name of new Set([...olds.keys(), ...nows.keys()]))
      visit(childPath(path, name), olds.get(name), nows.get(name), isSkipped ? { isScratch } : undefined)
  }
  if (snapshot && current) visit(root, snapshot, current)

  for (const { path, stamp, isFolder = false } of noted) {
    const now = entryOnDisk(path)
    const old = stamp && { path, stamp, isFolder }
    const isUnchanged =
      old && now ? isSameInode(old, now) && (isFolder || isUnwritten(old.stamp, now.stamp)) : old === now
    if (isUnchanged) continue
    if (old && !before.has(path)) before.set(path, old)
    if (now && !after.has(path)) after.set(path, now)
  }

  for (const { path, stamp, state, isHardLink, output } of kept) {
    const old: Entry = { path, stamp, isFolder: state.kind === 'folder', state, isBuildOutput: output !== undefined }
    const now = after.get(path) ?? entryOnDisk(path)
    // What the command has built again has shown that it can be.
    if (now && (output === 'removed' || (output && holdsKeptBytes(blobs, path, state)))) continue
    if (now && isSameInode(old, now)) {
      if (old.isFolder || isUnwritten(stamp, now.stamp)) {
        // Every change inside a kept folder is looked at by itself.
        if (old.isFolder && before.delete(path)) after.delete(path)
        continue
      }
      if (isHardLink) old.state = undefined
    }
    before.set(path, old)
    if (now) after.set(path, now)
  }
  return { before, after }
}

/** Finds moves by their inodes. What one side has read of a moved file is then filled in on the other. */
function pairMoves(blobs: Blobs, { before, after }: Sides, startedAt: number) {
  const left = new Map(
    [...before.values()].flatMap((old) =>
      isSameInode(old, after.get(old.path)) ? [] : [[identityOf(old.stamp), old]],
    ),
  )
  const movedFrom = new Map<string, string>()
  const movedTo = new Map<string, string>()
  /** Both ends of the moves whose content no scan has read. What lies under them needs no more thought. */
  const opaque = new Map<string, Change>()
  const replacing = new Set<string>()
  const liesInOpaque = (path: string): boolean =>
    opaque.size > 0 && upwards(dirname(path)).some((folder) => opaque.has(folder))

  function pair(old: Entry, now: Entry): void {
    movedFrom.set(now.path, old.path)
    movedTo.set(old.path, now.path)
    // A rename alone cannot take back a move onto something else, so there what was kept is followed file by file.
    const isReplacement =
      before.has(now.path) || replacing.has(dirname(now.path)) || (!old.isFolder && after.has(old.path))
    if (isReplacement && old.isFolder && old.state) replacing.add(now.path)
    if (!old.isScanned && !now.isScanned && !(isReplacement && old.state)) {
      const state: PathState = { kind: 'opaque', identity: identityOf(now.stamp), isFolder: now.isFolder }
      opaque.set(old.path, { path: old.path, before: state, after: ABSENT })
      opaque.set(now.path, { path: now.path, before: ABSENT, after: state, movedFrom: old.path })
    } else if (now.isScanned) {
      if (!old.state || (!old.isScanned && isUnwritten(old.stamp, now.stamp))) old.state = now.state
    } else if (old.isFolder || (old.isScanned && isUnwritten(old.stamp, now.stamp))) now.state = old.state
    else now.state = readState(blobs, now.path)
  }

  for (const now of outerFirst(after)) {
    if (liesInOpaque(now.path) || isSameInode(now, before.get(now.path))) continue
    const folder = movedFrom.get(dirname(now.path))
    const cameAlong =
      folder !== undefined && !before.get(folder)?.isScanned && isOlder(now.stamp[4] || now.stamp[2], startedAt)
    const place = join(folder ?? '', basename(now.path))
    const old =
      left.get(identityOf(now.stamp)) ??
      (cameAlong && !before.has(place) ? { path: place, stamp: now.stamp, isFolder: now.isFolder } : undefined)
    if (!old || movedTo.has(old.path)) continue
    before.set(old.path, old)
    pair(old, now)
  }
  for (const old of outerFirst(before)) {
    const folder = movedTo.get(dirname(old.path))
    if (folder === undefined || movedTo.has(old.path) || liesInOpaque(old.path)) continue
    const now = entryOnDisk(join(folder, basename(old.path)))
    if (!now || !isSameInode(old, now) || after.get(now.path)?.isScanned) continue
    after.set(now.path, now)
    pair(old, now)
  }

  return { movedFrom, movedTo, opaque, liesInOpaque }
}

/** Returns a function that says whether a file's content is older than the command, and is found nowhere else. */
function arrivalTest(
  baseline: Baseline,
  before: Sides['before'],
  movedFrom: Map<string, string>,
): (entry: Entry) => boolean {
  let knownHashes: Set<string> | undefined
  return ({ path, stamp, state }) => {
    const old = before.get(path)
    if (
      state?.kind !== 'file' ||
      state.size === 0 ||
      movedFrom.has(path) ||
      (old?.state && sameContent(old.state, state))
    )
      return false
    // Windows gives a new file the time of birth of the one that it replaces.
    const wasBornEarlier = isOlder(stamp[4], baseline.startedAt) && stamp[4] !== old?.stamp[4]
    const mayBeCopy =
      (isOlder(stamp[2], baseline.startedAt) && stamp[2] !== old?.stamp[2]) || (!old && ARCHIVE.test(path))
    if (baseline.explainsCopies ? !wasBornEarlier : !wasBornEarlier && !mayBeCopy) return false
    const files = baseline.snapshot && !knownHashes ? [...nodesIn(baseline.snapshot)] : []
    knownHashes ??= new Set(files.flatMap((node) => (node.kind === 'file' ? node.hash : [])))
    const hasOtherName =
      wasBornEarlier &&
      (lstatIfReachable(path)?.nlink ?? 1) > 1 &&
      !baseline.kept.some((one) => isSameInode(one, { stamp }))
    return !knownHashes.has(state.hash) && !hasOtherName
  }
}

export function compare(blobs: Blobs, baseline: Baseline, current: Folder | undefined): Difference {
  const { before, after } = differences(blobs, baseline, current)
  const { movedFrom, movedTo, opaque, liesInOpaque } = pairMoves(blobs, { before, after }, baseline.startedAt)
  const isArrival = arrivalTest(baseline, before, movedFrom)
  const difference: Difference = { changes: [], uncovered: [], lost: [], lostSizes: [], arrivals: [] }

  /** The kept `.git` that a path lay in, if it was removed as a whole. Undo sets aside what has taken its place. */
  const isInRemovedRepository = (path: string): boolean =>
    path.includes('.git') &&
    upwards(path).some((above) => isGitFolder(above) && before.get(above)?.state?.kind === 'folder')

  difference.changes.push(...opaque.values())
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const move = opaque.get(path)
    const isOwn = !liesInOpaque(path)
    // A path that something has left whole may hold something new by now.
    const old = isOwn && !(move && movedTo.has(path)) ? before.get(path) : undefined
    const candidate = after.get(path)
    const isNew = candidate?.isScanned === true || (isOwn && !(move && movedFrom.has(path)))
    const now = isNew && !isInRemovedRepository(path) ? candidate : undefined
    if (!old && !now) continue
    if (old?.state && now && !now.state) {
      // The changes inside a folder that was removed and made again speak for it.
      if (old.isFolder && now.isFolder && !old.isScanned) continue
      now.state = readState(blobs, path)
    }
    const from = old ? old.state : ABSENT
    const to = now ? now.state : ABSENT
    if (from && to) {
      const step: CommandStep = { path, before: from, after: to, movedFrom: movedFrom.get(path) }
      if (old?.isBuildOutput && !movedTo.has(path) && !movedFrom.has(path)) step.isBuildOutput = true
      if (!sameState(from, to)) difference.changes.push(step)
      if (now && isArrival(now)) difference.arrivals.push(path)
      continue
    }
    const isNoNews = old ? (old.isDisposable && now) || old.isScratch : now?.isDisposable || now?.isScratch
    if (!isNoNews) difference.uncovered.push(path)
    if (!old || from || old.isDisposable || movedTo.has(path) || !isGone(old, now)) continue
    if (!old.isFolder && old.stamp[1] > 0) difference.lostSizes.push(old.stamp[1])
    if (!old.isScratch && (old.isFolder || (old.stamp[1] > 0 && !RUNTIME_FILE.test(path)))) difference.lost.push(path)
  }

  const outermost = (paths: string[]): string[] => {
    const all = new Set(paths)
    return paths.filter((path) => !upwards(dirname(path)).some((folder) => all.has(folder)))
  }
  return { ...difference, uncovered: outermost(difference.uncovered), lost: outermost(difference.lost) }
}
