// Walks a project by metadata alone, and lists the files whose bytes the store may lack.
import { lstatSync, readFileSync, type Stats } from 'node:fs'
import { attempt, UserError } from '@shared/errors'
import { COVERAGE } from '@shared/undo'
import { linkTarget, listFolder, nativePath } from '../../base/file-names'
import { gitRootOf, upwards } from '../../workspace/paths'
import {
  hidesAllOf,
  isIgnoredFile,
  isIgnoredFolder,
  rulesAbove,
  withRulesOf,
  type IgnoreRules,
} from '../../workspace/search/gitignore'
import { modeOf, openPath, READ, SEARCH } from '../../workspace/write/access'
import type { Blobs } from '../../workspace/write/blobs'
import { isTemporary } from '../../workspace/write/disk'
import { attributesAt, ownerIn } from '../../workspace/write/attributes'
import { isRegenerable, isScratchFolder } from './regenerable'
import { trackedPaths } from './repository'
import {
  childPath,
  childrenOf,
  isSameStamp,
  stampOf,
  type FileNode,
  type Folder,
  type Node,
  type Skipped,
} from './snapshot'

/** Kernels stamp files from a clock that moves in ticks, and some file systems keep only whole seconds. */
export const TICK_MS = { fine: 25, coarse: 2000 }
/** The names in an ignored folder are followed up to this many. */
const LISTED_NAMES = 2000
/** Each scan looks at this many of its files too, to notice a write that changes no name. */
const WATCHED_FILES = 200
/** A snapshot holds attributes inline. Linux allows none larger than this, but a resource fork on macOS can be. */
const ATTRIBUTE_BYTES = 64 * 1024
const PROGRESS_MS = 150
/** A scan reads the clock once for this many paths. */
export const PATHS_PER_TIME = 64

type Budget = { names: number; files: number }

/** How far a file's time may lag behind the moment that it stands for. */
export const tickOf = (timeMs: number): number => (timeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine)

export interface ScanOptions {
  root: string
  /** Outrigger's home, which the scan never enters even if it lies in the project. */
  home: string
  maxBytes: number
  previous?: Folder
  /** Paths that `previous` covers stay covered. Otherwise editing .gitignore would seem to add or remove files. */
  keepsCoverage: boolean
}

export interface Scan {
  snapshot: Folder
  /** These nodes have no hash until `store` has run. */
  unread: { path: string; node: FileNode }[]
  /** The tops of the repositories that hold the project or lie in it. */
  repositories: string[]
  /** Some files were skipped because the store has no room for them. */
  isOverLimit: boolean
  /** `keepsCoverage` has made a difference, so a scan without it might cover other paths. */
  hasOldCoverage: boolean
  /** How many paths it looked at, outside ignored folders. */
  paths: number
  /** When it came to every `PATHS_PER_TIME`th of those, in the snapshot's order. */
  times: number[]
  /** Puts back the modes of what had to be opened to be read. Call it after `store`. */
  close(): void
}

/** What decides coverage in one folder. Each part is worked out only if a decision needs it. */
interface Rules {
  key: string
  ignored(): IgnoreRules
  tracked(): Set<string>
}

function once<T>(work: () => T): () => T {
  let value: T | undefined
  return () => (value ??= work())
}

const look = (path: string): Stats | undefined => lstatSync(nativePath(path), { throwIfNoEntry: false })

function gitignoreStamp(folder: string): string {
  const stats = attempt(() => look(childPath(folder, '.gitignore')))
  return stats ? stampOf(stats).join(' ') : ''
}

function rulesIn(folder: string, names: string[], above: Rules): Rules {
  const outer = names.includes('.git')
    ? { key: '', ignored: () => [], tracked: once(() => trackedPaths(folder)) }
    : above
  if (!names.includes('.gitignore')) return outer
  return {
    ...outer,
    key: `${outer.key}/${gitignoreStamp(folder)}`,
    ignored: once(() => attempt(() => withRulesOf(folder, outer.ignored())) ?? outer.ignored()),
  }
}

function rulesOver(root: string, repository: string | undefined): Rules {
  return {
    key: upwards(root).slice(1).map(gitignoreStamp).join('/'),
    ignored: once(() => {
      const rules = attempt(() => rulesAbove(root, root)) ?? []
      // The user opened this folder, whatever a repository around it thinks of it.
      return hidesAllOf(rules, root) ? [] : rules
    }),
    tracked: once(() => (repository === undefined ? new Set() : trackedPaths(repository))),
  }
}

const isUntouched = (old: Node | undefined, stats: Stats): old is Node =>
  old !== undefined && !old.isFresh && isSameStamp(old.stamp, stampOf(stats))

const hasSameNodes = (one: Node[] | undefined, other: Node[] | undefined): boolean =>
  one?.length === other?.length && (one ?? []).every((node, index) => node === other?.[index])

export function scan({ root, home, maxBytes, previous, keepsCoverage }: ScanOptions): Scan {
  const startedAt = Date.now()
  const outerRepository = gitRootOf(root)
  const repositories = new Set(outerRepository === undefined ? [] : [outerRepository])
  const reopened: (() => void)[] = []
  let unread: Scan['unread'] = []
  const times: number[] = []
  let paths = 0
  let bytes = 0
  let hasOldCoverage = false

  function close(): void {
    for (const restore of reopened.splice(0).reverse()) attempt(restore)
  }

  function named(name: string, stats: Stats): Pick<Node, 'name' | 'stamp' | 'isFresh'> {
    const stamp = stampOf(stats)
    return startedAt - stats.ctimeMs < tickOf(stats.ctimeMs) ? { name, stamp, isFresh: true } : { name, stamp }
  }

  /** A command may have closed a path to its own user. What was closed before Outrigger first saw it stays so. */
  function reopen(path: string, stats: Stats, old: Node | undefined): void {
    if (old ? old.kind === 'skipped' : !keepsCoverage) return
    const restore = openPath(path, stats, stats.isDirectory() ? READ | SEARCH : READ)
    if (restore) reopened.push(restore)
  }

  /** An unchanged folder is not listed again, so following one costs a look at each folder in it. */
  function listNames(
    path: string,
    stats: Stats,
    old: Node | undefined,
    budget: Budget,
  ): Pick<Skipped, 'children' | 'count'> {
    const known = old?.kind === 'skipped' && isUntouched(old, stats) ? old : undefined
    const names = known ? known.children?.map(({ name }) => name) : attempt(() => listFolder(path))
    if (!names || names.length > budget.names) return { count: names?.length ?? known?.count }
    budget.names -= names.length
    const byName = known ? undefined : childrenOf(old)
    const children = names.flatMap((name, index) => {
      const was = byName ? byName.get(name) : known?.children?.[index]
      if (known && was?.kind === 'skipped' && !was.isFolder && budget.files-- <= 0) return was
      const found = attempt(() => look(childPath(path, name)))
      return found ? skip(childPath(path, name), name, found, was, { budget }) : []
    })
    return { children }
  }

  /** `budget` is given inside an ignored folder. */
  function skip(
    path: string,
    name: string,
    stats: Stats,
    old: Node | undefined,
    { budget, isCache = false }: { budget?: Budget; isCache?: boolean } = {},
  ): Skipped {
    const known = old?.kind === 'skipped' && isUntouched(old, stats) ? old : undefined
    if (!stats.isDirectory()) return known ?? { ...named(name, stats), kind: 'skipped' }
    const isDisposable = known
      ? known.isDisposable
      : isCache || path === home || isRegenerable(path, { isIgnored: !budget }) || undefined
    const whole = { names: LISTED_NAMES, files: WATCHED_FILES }
    const listing = isDisposable || name === '.git' ? {} : listNames(path, stats, old, budget ?? whole)
    if (known && hasSameNodes(known.children, listing.children)) return known
    const isScratch = isScratchFolder(path) || undefined
    return { ...named(name, stats), kind: 'skipped', isFolder: true, isDisposable, isScratch, ...listing }
  }

  function visitFile(path: string, name: string, stats: Stats, old: Node | undefined): Node {
    bytes += stats.size
    if (isUntouched(old, stats) && old.kind !== 'skipped') return old
    const owner = ownerIn(stats)
    if (stats.isSymbolicLink()) return { ...named(name, stats), kind: 'link', target: linkTarget(path), owner }
    reopen(path, stats, old)
    const node: FileNode = {
      ...named(name, stats),
      kind: 'file',
      hash: '',
      size: stats.size,
      mode: modeOf(stats),
      owner,
      attributes: attributesAt(path, ATTRIBUTE_BYTES),
    }
    unread.push({ path, node })
    return node
  }

  /** `decided` is the old node if the rules that judged it still stand. */
  function visit(
    path: string,
    name: string,
    old: Node | undefined,
    decided: Node | undefined,
    rules: Rules,
    isInIgnored: boolean,
  ): Node | undefined {
    if (paths % PATHS_PER_TIME === 0) times[paths / PATHS_PER_TIME] = Date.now()
    const stats = look(path)
    if (!stats) return undefined
    if (++paths > COVERAGE.paths && !(keepsCoverage && old))
      throw new UserError('undo.tooMany', { limit: COVERAGE.paths })
    // Nearly every path is a file that was covered before and has not been touched.
    if (decided?.kind === 'file' && isUntouched(decided, stats)) {
      bytes += stats.size
      return decided
    }
    const isTracked = (): boolean => rules.tracked().has(path)
    const wasCovered = decided !== undefined && decided.kind !== 'skipped'
    if (name === '.git' || path === home || (isInIgnored && !wasCovered && !isTracked()))
      return skip(path, name, stats, old)

    if (stats.isDirectory()) {
      const isIgnored =
        decided?.kind === 'folder'
          ? decided.isIgnored === true
          : isInIgnored || name === '__pycache__' || isIgnoredFolder(rules.ignored(), path)
      if (isIgnored && decided?.kind !== 'folder' && !isTracked()) return skip(path, name, stats, old)
      if (keepsCoverage && old?.kind === 'skipped' && old.isFolder) {
        hasOldCoverage ||= isIgnored || !isUntouched(old, stats)
        return skip(path, name, stats, old)
      }
      return tryFolder(path, name, stats, old, rules, isIgnored)
    }
    const fits =
      stats.size <= COVERAGE.ignoredFileBytes ||
      (stats.size <= COVERAGE.fileBytes && (wasCovered || !isIgnoredFile(rules.ignored(), path) || isTracked()))
    const isCovered = stats.isSymbolicLink() || (stats.isFile() && fits)
    return isCovered ? visitFile(path, name, stats, old) : skip(path, name, stats, old)
  }

  /** A folder that cannot be read is skipped. So is a new one that would take the project past its limit of paths. */
  function tryFolder(
    path: string,
    name: string,
    stats: Stats,
    old: Node | undefined,
    rules: Rules,
    isIgnored: boolean,
  ): Node {
    const counted = { paths, bytes, unread: unread.length }
    try {
      return visitFolder(path, name, stats, old, rules, isIgnored)
    } catch (error) {
      const isOutermostNew = keepsCoverage && !old && previous !== undefined
      if (error instanceof UserError && !isOutermostNew) throw error
      hasOldCoverage ||= error instanceof UserError
      paths = counted.paths
      bytes = counted.bytes
      unread = unread.slice(0, counted.unread)
      return skip(path, name, stats, old)
    }
  }

  function visitFolder(
    path: string,
    name: string,
    stats: Stats,
    was: Node | undefined,
    above: Rules,
    isIgnored: boolean,
  ): Folder | Skipped {
    const old = was?.kind === 'folder' ? was : undefined
    reopen(path, stats, was)
    // Not every file system touches a folder when a name is added to it, so each is listed anew.
    let names = listFolder(path).filter((child) => !isTemporary(child))
    const rules = rulesIn(path, names, above)
    const judgedBy = keepsCoverage && old ? old.judgedBy : rules.key
    const isDecided = judgedBy === old?.judgedBy
    hasOldCoverage ||= judgedBy !== rules.key
    if (names.includes('.git')) repositories.add(path)

    const mayBeCache = (): boolean => (keepsCoverage && !was) || isRegenerable(path, { isIgnored: false })
    const ignoresItself = (): boolean =>
      hidesAllOf(rules.ignored(), path) && isIgnoredFile(rules.ignored(), childPath(path, '.gitignore'))
    const hasOwnRules = path !== root && names.includes('.gitignore') && !names.includes('.git')
    if (!isDecided && hasOwnRules && mayBeCache() && ignoresItself() && !rules.tracked().has(path)) {
      hasOldCoverage ||= keepsCoverage
      return skip(path, name, stats, was, { isCache: true })
    }

    let byName: Map<string, Node> | undefined
    const oldChild = (child: string): Node | undefined => (byName ??= childrenOf(old)).get(child)
    if (isIgnored && (names.length > LISTED_NAMES || isRegenerable(path, { isIgnored })))
      names = names.filter((child) => oldChild(child) ?? rules.tracked().has(childPath(path, child)))
    const children: Node[] = []
    for (const [index, child] of names.entries()) {
      const inPlace = old?.children[index]
      const known = inPlace?.name === child ? inPlace : oldChild(child)
      const node = visit(childPath(path, child), child, known, isDecided ? known : undefined, rules, isIgnored)
      if (node) children.push(node)
    }
    if (isDecided && isSameStamp(old.stamp, stampOf(stats)) && hasSameNodes(old.children, children)) return old
    return {
      name,
      stamp: stampOf(stats),
      kind: 'folder',
      mode: modeOf(stats),
      owner: ownerIn(stats),
      attributes: attributesAt(path, ATTRIBUTE_BYTES),
      judgedBy,
      isIgnored: isIgnored || undefined,
      children,
    }
  }

  try {
    const snapshot = visitFolder(root, '', lstatSync(root), previous, rulesOver(root, outerRepository), false) as Folder
    // The largest files give way, so that one download does not cost all the others their cover.
    const isOverLimit = bytes > maxBytes
    if (isOverLimit) unread.sort((one, other) => one.node.size - other.node.size)
    for (let largest; bytes > maxBytes && (largest = unread.pop()); bytes -= largest.node.size)
      Object.assign(largest.node, { kind: 'skipped' })
    hasOldCoverage ||= paths > COVERAGE.paths
    return { snapshot, unread, repositories: [...repositories], isOverLimit, hasOldCoverage, paths, times, close }
  } catch (error) {
    close()
    throw error
  }
}

/** Completes a scan by copying its unread files into the store. */
function store(blobs: Blobs, { snapshot, unread }: Scan, onProgress: (done: number) => void): Folder {
  for (const [done, { path, node }] of unread.entries()) {
    onProgress(done)
    // A file that cannot be read or stored loses its own cover, and no other's.
    Object.assign(node, attempt(() => blobs.put(readFileSync(nativePath(path)))) ?? { kind: 'skipped' })
  }
  return snapshot
}

/** `tell` is called only while the copy is slow enough to be noticed, and then also at its end. */
export function storeWithProgress(blobs: Blobs, found: Scan, tell: (done: number, total: number) => void): Folder {
  const total = found.unread.length
  const startedAt = performance.now()
  let toldAt = startedAt
  const snapshot = store(blobs, found, (done) => {
    if (performance.now() - toldAt < PROGRESS_MS) return
    toldAt = performance.now()
    tell(done, total)
  })
  if (toldAt > startedAt) tell(total, total)
  return snapshot
}
