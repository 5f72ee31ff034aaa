// Keeps what a command is about to destroy and the snapshot does not hold: by hard link, or else by copy.
import fs, { type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '@shared/errors'
import { KEEPING } from '@shared/undo'
import type { PathState } from '@shared/views'
import type { Targets } from '../../policy/shell/targets'
import { linkTarget, listFolder, nativePath } from '../../base/file-names'
import { isGitFolder, isWithin, lstatIfReachable, upwards } from '../../workspace/paths'
import { modeOf } from '../../workspace/write/access'
import { attributesAt, ownerIn } from '../../workspace/write/attributes'
import type { TargetPaths } from './operands'
import { isOwnData, isRegenerable, isSystemFile, isTemporaryFile } from './regenerable'
import { childPath, finderIn, isSameStamp, stampOf, type Folder, type Stamp } from './snapshot'
import { KEPT, keptContent } from './store'

/** Keeping what no command would destroy for good is a courtesy, so it must be quick. */
const OPTIONAL = { paths: 2000, copyBytes: 50 * 1024 * 1024 }

/** A build folder is removed often and never asked about, so keeping it must be quick too. */
const BUILD_OUTPUT = { paths: 20_000, copyBytes: OPTIONAL.copyBytes }

type Limit = typeof OPTIONAL

export interface KeptEntry {
  path: string
  stamp: Stamp
  /** A file's state has `unread` set, since keeping a file does not read it. */
  state: PathState
  /** The kept file shares its bytes with the user's file, so a write to that changes both. */
  isHardLink: boolean
  /** Set in an ignored build folder, with what the command's line says that it does to the file. */
  output?: 'removed' | 'overwritten'
}

/** Something that the command would destroy and that cannot be kept. */
export interface Loss {
  paths: string[]
  cause: 'tooMany' | 'tooLarge' | 'unreadable'
  files: number
  bytes: number
}

interface Found extends Pick<KeptEntry, 'path' | 'isHardLink' | 'output'> {
  stats: Stats
}

interface Listing {
  maxPaths: number
  spared?: string
  /** A new file takes the name, so a hard link keeps the old content. */
  isReplaced?: boolean
  /** Hears of each build folder, which is then left out. */
  onOutput?(folder: string): void
}

export interface KeepPlan {
  found: Found[]
  /** The command may not run, unless a person agrees, if one of these cannot be kept after all. */
  required: Set<Found>
  loss?: Loss
}

export interface KeepRequest {
  root: string
  home: string
  /** The store's folder. */
  store: string
  snapshot?: Folder
  targets: Targets
  paths: TargetPaths
}

/** Tests hard links by making one: a bind mount has its disk's device number, and some systems let only owners link. */
function linkProbe(store: string): (path: string, stats: Stats) => boolean {
  const answers = new Map<string, boolean>()
  return (path, { dev, uid }) => {
    const probe = join(store, `probe-${process.pid}.tmp`)
    const answer = answers.get(`${dev} ${uid}`) ?? attempt(() => (fs.linkSync(nativePath(path), probe), true)) ?? false
    if (!answers.has(`${dev} ${uid}`)) fs.rmSync(probe, { force: true })
    answers.set(`${dev} ${uid}`, answer)
    return answer
  }
}

export function planKeeping({ root, home, store, snapshot, targets, paths }: KeepRequest): KeepPlan {
  const plan: KeepPlan = { found: [], required: new Set() }
  const nodeAt = finderIn(root, snapshot)
  const canLink = linkProbe(store)
  const overwritten = new Set([...paths.overwritten, ...paths.truncated])
  const planned = new Set<string>()
  const kinds = new Map<string, 'cache' | 'output' | undefined>()
  /** What the command destroys in build folders. It is planned last, within a limit of its own. */
  const outputs = new Set<string>()
  let copiedBytes = 0

  function kindOfFolder(path: string): 'cache' | 'output' | undefined {
    if (!kinds.has(path)) {
      const node = nodeAt(path)
      const isCovered = node?.kind === 'folder' && !node.isIgnored
      const isIgnored = node !== undefined && nodeAt(dirname(path))?.kind === 'folder'
      const isMade = !isCovered && !isWithin(path, root) && isRegenerable(path, { isIgnored })
      kinds.set(path, !isMade ? undefined : isRegenerable(path, { isIgnored: false }) ? 'cache' : 'output')
    }
    return kinds.get(path)
  }

  const liesIn = (kind: 'cache' | 'output', path: string): boolean =>
    upwards(dirname(path)).some((folder) => kindOfFolder(folder) === kind)

  function isExempt(path: string): boolean {
    // Git's locks are removed to get on, and putting one back would block git again.
    const isGitLock = path.endsWith('.lock') && upwards(path).some(isGitFolder)
    return isOwnData(root, home, path) || isSystemFile(path) || isGitLock || liesIn('cache', path)
  }

  /** Lists what lies at or under `top` and is neither in the snapshot nor planned already, the outer paths first. */
  function listUncovered(top: string, { maxPaths, spared, isReplaced, onOutput }: Listing) {
    const found: Found[] = []
    const pending = [top]
    let cause: Loss['cause'] | undefined
    for (const path of pending) {
      const stats = planned.has(path) || path === home || path === spared ? undefined : lstatIfReachable(path)
      const kind = stats?.isDirectory() ? kindOfFolder(path) : undefined
      if (kind === 'output') onOutput?.(path)
      if (!stats || kind === 'cache' || (kind === 'output' && onOutput)) continue
      const node = nodeAt(path)
      const isCovered = node !== undefined && node.kind !== 'skipped'
      const isHeld = isCovered && (stats.isDirectory() || isSameStamp(node.stamp, stampOf(stats)))
      if (!isHeld && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) {
        const isOverwritten =
          !isReplaced && overwritten.size > 0 && upwards(path).some((above) => overwritten.has(above))
        const copies =
          isOverwritten || (targets.traits.includes('refusesHardLinks') && stats.size <= OPTIONAL.copyBytes)
        found.push({ path, stats, isHardLink: stats.isFile() && !copies && canLink(path, stats) })
      }
      if (found.length > maxPaths) return { found, cause: 'tooMany' as const }
      const names = stats.isDirectory() ? attempt(() => listFolder(path)) : []
      if (!names) cause = 'unreadable'
      for (const name of names ?? []) pending.push(childPath(path, name))
    }
    return { found, cause }
  }

  const sizeOf = (found: Found[]): number =>
    found.reduce((sum, { stats }) => sum + (stats.isFile() ? stats.size : 0), 0)

  /** Plans to keep `top`. Without a `limit` it must be kept, and exceeding the general limits counts as a loss. */
  function add(
    top: string,
    { limit: given, ...listing }: { limit?: Limit } & Pick<Listing, 'spared' | 'isReplaced'> = {},
  ): void {
    const isRequired = given === undefined
    if (isExempt(top)) return
    const onOutput = (path: string): void => void (isRequired && outputs.add(path))
    if (liesIn('output', top)) return onOutput(top)
    const limit = given ?? KEEPING
    const surveyed = listUncovered(top, { ...listing, maxPaths: limit.paths - plan.found.length, onOutput })
    const { found } = surveyed
    const toCopy = sizeOf(found.filter(({ isHardLink }) => !isHardLink))
    const cause = surveyed.cause ?? (toCopy > 0 && copiedBytes + toCopy > limit.copyBytes ? 'tooLarge' : undefined)
    if (cause && isRequired) {
      const files = found.filter(({ stats }) => !stats.isDirectory()).length
      const loss = (plan.loss ??= { paths: [], cause, files: 0, bytes: 0 })
      const isOutermost = ({ path }: Found): boolean => path === top || nodeAt(dirname(path))?.kind === 'folder'
      const outermost = found.filter(isOutermost).map(({ path }) => path)
      loss.paths = loss.paths.concat(outermost.length > 0 ? outermost : top)
      loss.files += files
      loss.bytes += sizeOf(found)
    }
    for (const one of cause && !isRequired ? [] : found) planned.add(one.path)
    if (cause) return
    copiedBytes += toCopy
    for (const one of found) plan.found.push(one)
    for (const one of isRequired ? found : []) plan.required.add(one)
  }

  /** People keep files of their own among build output. Past the limit the outer and smaller files are kept. */
  function addOutputs(limit: Limit): void {
    const named = new Set([...paths.truncated, ...paths.replaced])
    const room = { ...limit }
    for (const top of outputs) {
      const { found, cause } = listUncovered(top, { maxPaths: room.paths })
      const fitting = found
        .toSorted((one, other) => one.stats.size - other.stats.size)
        .filter((one) => one.isHardLink || !one.stats.isFile() || (room.copyBytes -= one.stats.size) >= 0)
      const isWhole = !cause && fitting.length === found.length
      room.paths -= found.length
      for (const one of fitting) {
        planned.add(one.path)
        // A folder that is not kept itself is reported as not covered.
        if (isWhole || one.path !== top)
          plan.found.push({ ...one, output: named.has(one.path) ? 'overwritten' : 'removed' })
      }
    }
  }

  const overlapsRemoval = (place: string): boolean =>
    targets.removesUnknown || paths.removed.some((path) => isWithin(path, place) || isWithin(place, path))
  // A move destroys what lies at its destination, and its source too if the same line then removes it there.
  const destroyed = [
    ...paths.removed,
    ...paths.moves.flatMap(({ from, to }) => [
      ...to.filter((place) => lstatIfReachable(place)?.isDirectory() === false),
      ...(to.some(overlapsRemoval) ? [from] : []),
    ]),
  ]
  const ownRepository = targets.mentionsRepository ? undefined : join(root, '.git')
  const isLasting = (path: string): boolean => !isTemporaryFile(root, path)
  for (const path of destroyed.filter(isLasting)) add(path)
  for (const path of paths.truncated.filter(isLasting)) add(path)
  const namesOutput = outputs.size > 0
  if (targets.removesUnknown) add(root, { spared: ownRepository })
  for (const { from } of paths.moves) add(from, { limit: OPTIONAL })
  const forOverwriting = targets.appends ? OPTIONAL : { ...OPTIONAL, copyBytes: KEEPING.copyBytes }
  for (const path of paths.overwritten.filter(isLasting)) add(path, { limit: forOverwriting })
  for (const path of paths.replaced.filter(isLasting)) add(path, { isReplaced: true })
  for (const path of paths.exposed.filter(isLasting))
    add(path, { limit: { ...OPTIONAL, paths: KEEPING.paths }, spared: ownRepository })
  addOutputs(namesOutput ? BUILD_OUTPUT : OPTIONAL)
  return plan
}

/** `name` is the command's folder under `KEPT`. Gives the first required path that could not be kept, if there is one. */
export function keep(
  store: string,
  name: string,
  plan: KeepPlan,
): { entries: KeptEntry[]; failure?: { path: string; error: unknown } } {
  const entries: KeptEntry[] = []
  let folder: string | undefined
  let failure: { path: string; error: unknown } | undefined

  function keptState({ path, stats, isHardLink }: Found, place: string): PathState {
    const owner = ownerIn(stats)
    if (stats.isDirectory()) return { kind: 'folder', mode: modeOf(stats), owner, attributes: attributesAt(path) }
    if (stats.isSymbolicLink()) return { kind: 'link', target: linkTarget(path), owner }
    folder ??= fs.mkdirSync(join(store, KEPT, name), { recursive: true })
    if (isHardLink) fs.linkSync(nativePath(path), join(store, place))
    else fs.copyFileSync(nativePath(path), join(store, place), fs.constants.COPYFILE_FICLONE)
    return {
      kind: 'file',
      ...keptContent(place, stats.size),
      mode: modeOf(stats),
      owner,
      attributes: attributesAt(path),
    }
  }

  for (const [index, found] of plan.found.entries()) {
    const { path, stats, isHardLink, output } = found
    try {
      entries.push({
        path,
        stamp: stampOf(stats),
        state: keptState(found, `${KEPT}/${name}/${index}`),
        isHardLink,
        output,
      })
    } catch (error) {
      if (plan.required.has(found) && lstatIfReachable(path)) failure ??= { path, error }
    }
  }
  return { entries, failure }
}

/** Removes the files that were kept for a command, except those at the `needed` paths in the store. */
export function releaseKept(store: string, name: string, needed: string[]): void {
  const folder = join(store, KEPT, name)
  const places = new Set(needed.map((keptAt) => join(store, keptAt)))
  if (places.size === 0) fs.rmSync(folder, { recursive: true, force: true })
  else for (const file of fs.readdirSync(folder)) if (!places.has(join(folder, file))) fs.rmSync(join(folder, file))
}

/** Removes what was kept too long ago. */
export function expireKept(store: string): void {
  const folder = join(store, KEPT)
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    const age = Date.now() - (lstatIfReachable(join(folder, name))?.mtimeMs ?? Infinity)
    if (age > KEEPING.days * 24 * 60 * 60 * 1000) fs.rmSync(join(folder, name), { recursive: true, force: true })
  }
  // Without the folder, later turns need not look. Removing it fails while it holds anything.
  attempt(() => fs.rmdirSync(folder))
}
