// Notes what lies outside the snapshot before a command, and stores all that is known then, so that a crash loses none of it.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { threadId } from 'node:worker_threads'
import { attempt } from '@shared/errors'
import { renameFile } from '../../base/rename'
import type { Trait } from '../../policy/shell/effects'
import { isWithin, lstatIfReachable, realPathIfAny, upwards } from '../../workspace/paths'
import type { Baseline, NotedPath } from './compare'
import type { TargetPaths } from './operands'
import type { DiskTime } from './overlap'
import { isOwnData, isRegenerable, isSystemFile, isTemporaryFile } from './regenerable'
import type { RepositoryState } from './repository'
import { childrenOf, finderIn, stampOf, type Folder, type Node } from './snapshot'
import { SNAPSHOTS } from './store'

export interface StoredBaseline extends Baseline {
  maxBytes: number
  repositories: Record<string, RepositoryState | undefined>
  traits: Trait[]
  /** What the command copies or unpacks, and the files that it writes to by name. */
  copied: string[]
  overwritten: string[]
  /** Set if the snapshot is the one after the command before: from that command's end to this one's start. */
  gap?: [DiskTime, DiskTime]
}

/** The paths that the command names and no scan would look at. */
export function notePaths(root: string, home: string, snapshot: Folder | undefined, paths: TargetPaths): NotedPath[] {
  const nodeAt = finderIn(root, snapshot)
  function isUnseen(path: string): boolean {
    const parent = nodeAt(dirname(path))
    return !isWithin(path, root) && !(parent?.kind === 'folder' && !parent.isIgnored)
  }
  function isRelevant(path: string): boolean {
    const isMade = (folder: string): boolean => {
      const node = nodeAt(folder)
      const isIgnored = node?.kind === 'folder' && node.isIgnored === true
      if (node)
        return (
          (node.kind === 'skipped' && (node.isDisposable === true || node.isScratch === true)) ||
          (isIgnored && isRegenerable(folder, { isIgnored }))
        )
      return !isWithin(folder, root) && isRegenerable(folder, { isIgnored: false })
    }
    return (
      !isSystemFile(path) && !isOwnData(root, home, path) && !isTemporaryFile(root, path) && !upwards(path).some(isMade)
    )
  }
  // Most words are no paths. One whose folder is missing cannot be changed without a folder appearing.
  const mentioned = paths.mentioned
    .filter((path) => isUnseen(path) && lstatIfReachable(dirname(path)))
    .flatMap((path) => realPathIfAny(root, path, { link: true }) ?? [])
  const moved = paths.moves.flatMap(({ from, to }) => [from, ...to])
  return [
    ...new Set([
      ...[...mentioned, ...paths.removed].filter((path) => isUnseen(path) && isRelevant(path)),
      ...moved.filter(isUnseen),
    ]),
  ].map((path) => {
    const stats = lstatIfReachable(path)
    return { path, stamp: stats && stampOf(stats), isFolder: stats?.isDirectory() }
  })
}

/** A number stands for the child at that index of the same folder in the saved snapshot. */
type Delta = Exclude<Node, Folder> | (Omit<Folder, 'children'> & { children: (Delta | number)[] })

function deltaOf(node: Node, saved: Node | undefined): Delta {
  if (node.kind !== 'folder' || saved?.kind !== 'folder') return node
  const indexes = new Map(saved.children.map((child, index) => [child.name, index]))
  const children = node.children.map((child) => {
    const index = indexes.get(child.name) ?? -1
    return saved.children[index] === child ? index : deltaOf(child, saved.children[index])
  })
  return { ...node, children }
}

function nodeOf(delta: Delta, saved: Node | undefined): Node {
  if (delta.kind !== 'folder') return delta
  const byName = childrenOf(saved)
  const inOrder = [...byName.values()]
  const children = delta.children.map((child) =>
    typeof child === 'number' ? (inOrder[child] as Node) : nodeOf(child, byName.get(child.name)),
  )
  return { ...delta, children }
}

const filesOf = (store: string, id: number): { own: string; base: string } => ({
  own: join(store, SNAPSHOTS, `command-${id}.json`),
  base: join(store, SNAPSHOTS, `command-${id}-base.json`),
})

/** A snapshot as this process last wrote or read it. */
export interface SavedSnapshot {
  file: string
  version: string
  snapshot: Folder
}

export function fileVersion(file: string): string {
  const { ino, size, birthtimeMs } = fs.statSync(file)
  return `${ino} ${size} ${birthtimeMs}`
}

export function saveSnapshot(file: string, snapshot: Folder): SavedSnapshot {
  const temporary = `${file}.${process.pid}-${threadId}.tmp`
  fs.mkdirSync(dirname(file), { recursive: true })
  fs.writeFileSync(temporary, JSON.stringify(snapshot), { mode: 0o600 })
  const version = fileVersion(temporary)
  renameFile(temporary, file)
  return { file, version, snapshot }
}

/** Writing a whole snapshot would cost as much as a scan, so only what differs from the saved one is, beside a link to that. */
export function saveBaseline(
  store: string,
  id: number,
  baseline: StoredBaseline,
  saved: SavedSnapshot | undefined,
): void {
  const { own, base } = filesOf(store, id)
  if (!saved) fs.mkdirSync(dirname(own), { recursive: true })
  // Another process may have saved its own snapshot there since.
  const isLinked = saved && attempt(() => (fs.linkSync(saved.file, base), fileVersion(base) === saved.version))
  const snapshot = baseline.snapshot && deltaOf(baseline.snapshot, isLinked ? saved.snapshot : undefined)
  fs.writeFileSync(own, JSON.stringify({ ...baseline, snapshot }), { mode: 0o600 })
}

export function loadBaseline(store: string, id: number): StoredBaseline {
  const { own, base } = filesOf(store, id)
  const { snapshot, ...rest } = JSON.parse(fs.readFileSync(own, 'utf8')) as Omit<StoredBaseline, 'snapshot'> & {
    snapshot?: Delta
  }
  const saved = fs.existsSync(base) ? (JSON.parse(fs.readFileSync(base, 'utf8')) as Folder) : undefined
  return { ...rest, snapshot: snapshot && (nodeOf(snapshot, saved) as Folder) }
}

export function removeBaseline(store: string, id: number): void {
  for (const file of Object.values(filesOf(store, id))) fs.rmSync(file, { force: true })
}
