// The thread that takes a draft's base, and compares the draft or the folder with it.
import fs from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { attempt } from '@shared/errors'
import type { PathState } from '@shared/views'
import { linkTarget } from '../../base/file-names'
import { serve } from '../../base/thread'
import { nameIn, type DraftPlaces } from '../../workspace/draft-places'
import { isWithin, lstatIfPresent, lstatIfReachable } from '../../workspace/paths'
import { openBlobs } from '../../workspace/write/blobs'
import { ABSENT, sameState } from '../../workspace/write/state'
import { repositoryState } from '../checkpoint/repository'
import { scan, storeWithProgress, type Scan } from '../checkpoint/scan'
import { childrenOf, finderIn, isUnwritten, type Folder, type Node } from '../checkpoint/snapshot'
import { snapshotFile } from '../checkpoint/store'

interface Base {
  snapshot: Folder
  rewritten: string[]
  /** The copy has made the relative links that leave it absolute. These are their own targets, by their names. */
  outwardLinks: Record<string, string>
  /** The commit that each repository was at, by its name. Null before its first commit. */
  commits: Record<string, string | null>
}

/** `unread` is a file that no scan reads, because it is large or in an ignored folder. */
export type ScannedState = PathState | { kind: 'unread' }

export interface Difference {
  name: string
  base: ScannedState
  now: ScannedState
}

export interface Comparison {
  differences: Difference[]
  /** New ignored folders that are no caches. */
  ignoredFolders: string[]
  commits: Base['commits']
}

export interface Listener {
  progress(done: number, total: number): void
}

const home = workerData as string
const blobs = openBlobs(home)

function complete(found: Scan): Folder {
  const snapshot = storeWithProgress(blobs, found, (done, total) => void listener.progress.asEvent(done, total))
  found.close()
  return snapshot
}

/** Owners, access lists and folders' modes are a copy's own, and never pass to the other side. */
function stateIn(node: Node | undefined): ScannedState {
  if (!node) return ABSENT
  if (node.kind === 'file') return { kind: 'file', hash: node.hash, size: node.size, mode: node.mode }
  if (node.kind === 'link') return { kind: 'link', target: node.target }
  return { kind: node.kind === 'folder' || node.isFolder ? 'folder' : 'unread' }
}

/** Lists what differs, and each of `names` whether it differs or not. */
function compare({ snapshot, rewritten, commits }: Base, current: Folder, root: string, names: string[]): Comparison {
  const found = new Map<string, Difference>()
  const ignoredFolders: string[] = []
  const add = (name: string, old?: Node, now?: Node): void =>
    void found.set(name, { name, base: stateIn(old), now: stateIn(now) })

  /** Of an ignored folder, a scan knows no more than names and stamps, which tell what was written there. */
  function visitIgnored(name: string, old: Node | undefined, now: Node): void {
    if (old === now || now.kind !== 'skipped' || now.isScratch) return
    if (!now.isFolder && !(old && isUnwritten(old.stamp, now.stamp))) add(name, old, now)
    if (old && !('children' in old)) return
    const olds = childrenOf(old)
    for (const child of now.children ?? []) visitIgnored(`${name}/${child.name}`, olds.get(child.name), child)
  }

  function visit(name: string, old?: Node, now?: Node): void {
    if (old === now || (old ?? now)?.name === '.git') return
    if (old?.kind === 'skipped' && old.isFolder && now?.kind === 'skipped') return visitIgnored(name, old, now)
    if (now?.kind === 'skipped' && now.isFolder) return void (old || now.isDisposable || ignoredFolders.push(name))
    if (old?.kind === 'skipped' && (old.isFolder || (now && isUnwritten(old.stamp, now.stamp)))) return
    const before = stateIn(old)
    const after = stateIn(now)
    if (before.kind === 'unread' || after.kind === 'unread' || !sameState(before, after)) add(name, old, now)
    const olds = childrenOf(old)
    const nows = childrenOf(now)
    for (const child of new Set([...olds.keys(), ...nows.keys()]))
      visit(name ? `${name}/${child}` : child, olds.get(child), nows.get(child))
  }
  visit('', snapshot, current)

  const oldAt = finderIn(root, snapshot)
  const nowAt = finderIn(root, current)
  for (const name of names) {
    const path = join(root, name)
    const now = nowAt(path)
    // A path that this scan has not covered is not gone.
    if (now || !lstatIfPresent(path)) add(name, oldAt(path), now)
  }
  for (const name of rewritten) found.delete(name)
  return { differences: [...found.values()], ignoredFolders, commits }
}

function* outwardLinksIn(projectTop: string, folder: Folder, prefix = ''): Generator<[name: string, target: string]> {
  for (const node of folder.children) {
    const name = prefix + node.name
    if (node.kind === 'folder') yield* outwardLinksIn(projectTop, node, `${name}/`)
    if (node.kind !== 'link' || !isAbsolute(node.target)) continue
    const target = attempt(() => linkTarget(join(projectTop, name)))
    if (target !== undefined && !isAbsolute(target)) yield [name, target]
  }
}

/** Gives such links their own targets again, also where the draft has moved one. */
function withOwnTargets(differences: Difference[], { outwardLinks }: Base): Difference[] {
  const ownTargets = new Map(Object.entries(outwardLinks))
  const byCopiedTarget = new Map(
    differences.flatMap(({ name, base }) =>
      base.kind === 'link' && ownTargets.has(name) ? [[base.target, ownTargets.get(name)]] : [],
    ),
  )
  const restored = (state: ScannedState, target: string | undefined): ScannedState =>
    target === undefined ? state : { kind: 'link', target }
  return differences.map(({ name, base, now }) => {
    const own = ownTargets.get(name)
    const target =
      now.kind !== 'link'
        ? undefined
        : base.kind === 'link' && base.target === now.target
          ? own
          : byCopiedTarget.get(now.target)
    return { name, base: restored(base, own), now: restored(now, target) }
  })
}

const readBase = ({ baseFile }: DraftPlaces): Base => JSON.parse(fs.readFileSync(baseFile, 'utf8')) as Base

const worker = {
  takeBase({ top, root, projectTop, baseFile }: DraftPlaces, rewritten: string[]): void {
    const found = scan({ root: top, home, maxBytes: Infinity, keepsCoverage: false })
    const snapshot = complete(found)
    const own = found.repositories.filter((folder) => !nameIn(top, folder).startsWith('..'))
    const commits = Object.fromEntries(
      own.map((folder) => [nameIn(top, folder), repositoryState(folder)?.commit ?? null]),
    )
    const text = JSON.stringify(snapshot)
    const rest: Omit<Base, 'snapshot'> = {
      rewritten,
      commits,
      outwardLinks: Object.fromEntries(outwardLinksIn(projectTop, snapshot)),
    }
    fs.writeFileSync(baseFile, `{"snapshot":${text},${JSON.stringify(rest).slice(1)}`, { mode: 0o600, flush: true })
    // Undo starts from the same snapshot, so that the draft's first command does not wait for another.
    const file = snapshotFile(blobs.folder, root)
    const project = finderIn(top, snapshot)(root)
    fs.mkdirSync(dirname(file), { recursive: true })
    if (project?.kind === 'folder')
      fs.writeFileSync(file, root === top ? text : JSON.stringify(project), { mode: 0o600 })
  },

  /** `written` names the files that a file tool has written, with whether each was new. They count wherever they lie. */
  compareDraft(places: DraftPlaces, names: string[], written: [name: string, wasNew: boolean][]): Comparison {
    const base = readBase(places)
    const found = scan({ root: places.top, home, maxBytes: Infinity, previous: base.snapshot, keepsCoverage: true })
    const current = complete(found)
    const comparison = compare(base, current, places.top, names)
    const listed = new Set(comparison.differences.map(({ name }) => name))
    const nodeAt = finderIn(places.top, current)
    for (const [name, wasNew] of written) {
      const path = join(places.top, name)
      const isRead = (nodeAt(path)?.kind ?? 'skipped') !== 'skipped'
      if (listed.has(name) || isRead || !isWithin(places.top, path) || !lstatIfReachable(path)?.isFile()) continue
      comparison.differences.push({ name, base: wasNew ? ABSENT : { kind: 'unread' }, now: { kind: 'unread' } })
    }
    return { ...comparison, differences: withOwnTargets(comparison.differences, base) }
  },

  compareFolder(places: DraftPlaces, names: string[]): Comparison {
    const root = places.projectTop
    const previous = attempt(() => JSON.parse(fs.readFileSync(snapshotFile(blobs.folder, root), 'utf8')) as Folder)
    const found = scan({ root, home, maxBytes: Infinity, previous, keepsCoverage: false })
    return compare(readBase(places), complete(found), root, names)
  },

  takeGrowth: (): number => blobs.takeGrowth(),
}

export type BaseWorker = typeof worker

const listener = serve<Listener>(worker)
