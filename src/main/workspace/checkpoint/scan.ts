// Walks a project by metadata alone, and lists the files whose bytes the store may lack.
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { attempt, UserError } from '@shared/errors'
import { COVERAGE } from '@shared/undo'
import { upwards } from '../paths'
import {
  hidesAllOf,
  isIgnoredFile,
  isIgnoredFolder,
  rulesAbove,
  withRulesOf,
  type IgnoreRules,
} from '../search/gitignore'
import type { Blobs } from '../write/blobs'
import { isTemporary } from '../write/disk'
import { childPath, childrenOf, isSameStamp, type FileNode, type Folder, type Node, type Stamp } from './snapshot'

/** Kernels stamp files from a clock that moves in ticks, and some file systems keep only whole seconds. */
const TICK_MS = { fine: 25, coarse: 2000 }

export interface ScanOptions {
  root: string
  /** Never entered, should it lie in the project. */
  home: string
  maxBytes: number
  previous?: Folder
  /** What `previous` covers stays so. Otherwise a command that edits .gitignore would seem to add or remove files. */
  keepsCoverage: boolean
}

export interface Scan {
  snapshot: Folder
  /** These nodes have no hash until `store` has run. */
  unread: { path: string; node: FileNode }[]
}

interface Rules {
  key: string
  /** Parsed only if a decision is needed. */
  load(): IgnoreRules
}

const look = (path: string): Stats | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }))
const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): Stamp => [ino, size, mtimeMs, ctimeMs]

function gitignoreStamp(folder: string): string {
  const stats = look(childPath(folder, '.gitignore'))
  return stats ? stampOf(stats).join(' ') : ''
}

const NO_RULES: Rules = { key: '', load: () => [] }

function rulesIn(folder: string, names: string[], above: Rules): Rules {
  const outer = names.includes('.git') ? NO_RULES : above
  if (!names.includes('.gitignore')) return outer
  let loaded: IgnoreRules | undefined
  return {
    key: `${outer.key}/${gitignoreStamp(folder)}`,
    load: () => (loaded ??= attempt(() => withRulesOf(folder, outer.load())) ?? outer.load()),
  }
}

function rulesOver(root: string): Rules {
  let loaded: IgnoreRules | undefined
  function load(): IgnoreRules {
    const rules = attempt(() => rulesAbove(root, root)) ?? []
    // The user opened this folder, whatever a repository around it thinks of it.
    return hidesAllOf(rules, root) ? [] : rules
  }
  return { key: upwards(root).slice(1).map(gitignoreStamp).join('/'), load: () => (loaded ??= load()) }
}

export function scan({ root, home, maxBytes, previous, keepsCoverage }: ScanOptions): Scan {
  const startedAt = Date.now()
  const unread: Scan['unread'] = []
  let [paths, bytes] = [0, 0]

  function named(name: string, stamp: Stamp, { ctimeMs }: Stats): Pick<Node, 'name' | 'stamp' | 'isFresh'> {
    const isFresh = startedAt - ctimeMs < (ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine)
    return isFresh ? { name, stamp, isFresh } : { name, stamp }
  }

  function isCovered(path: string, name: string, stats: Stats, rules: Rules, decided?: Node): boolean {
    if (name === '.git' || path === home) return false
    if (stats.isDirectory()) {
      if (decided?.kind === 'folder') return true
      return !(decided?.kind === 'skipped' && keepsCoverage) && !isIgnoredFolder(rules.load(), path)
    }
    if (!stats.isFile()) return stats.isSymbolicLink()
    if (stats.size <= COVERAGE.ignoredFileBytes) return true
    return stats.size <= COVERAGE.fileBytes && (decided?.kind === 'file' || !isIgnoredFile(rules.load(), path))
  }

  function visit(
    path: string,
    name: string,
    old: Node | undefined,
    rules: Rules,
    isDecided: boolean,
  ): Node | undefined {
    const stats = look(path)
    if (!stats) return undefined
    if (++paths > COVERAGE.paths) throw new UserError('undo.tooMany', { limit: COVERAGE.paths })
    const stamp = stampOf(stats)
    const isUntouched = old !== undefined && isSameStamp(old.stamp, stamp) && !old.isFresh
    const skipped = (): Node => (old?.kind === 'skipped' && isUntouched ? old : { name, stamp, kind: 'skipped' })
    if (!isCovered(path, name, stats, rules, isDecided ? old : undefined)) return skipped()
    if (stats.isDirectory()) return visitFolder(path, name, stats, old, rules) ?? skipped()
    if ((bytes += stats.size) > maxBytes) throw new UserError('undo.tooBig')
    if (isUntouched && old.kind !== 'skipped') return old
    if (stats.isSymbolicLink()) {
      const target = attempt(() => readlinkSync(path))
      return target === undefined ? skipped() : { ...named(name, stamp, stats), kind: 'link', target }
    }
    const node: FileNode = { ...named(name, stamp, stats), kind: 'file', hash: '', size: 0, mode: stats.mode & 0o7777 }
    unread.push({ path, node })
    return node
  }

  function visitFolder(
    path: string,
    name: string,
    stats: Stats,
    was: Node | undefined,
    above: Rules,
  ): Folder | undefined {
    const old = was?.kind === 'folder' ? was : undefined
    const stamp = stampOf(stats)
    // Not every file system touches a folder when a name is added to it, so each is listed anew.
    const names = attempt(() => readdirSync(path))?.filter((child) => !isTemporary(child))
    if (!names) return undefined
    const rules = rulesIn(path, names, above)
    const judgedBy = keepsCoverage && old ? old.judgedBy : rules.key
    let byName: Map<string, Node> | undefined
    const children: Node[] = []
    for (const [index, child] of names.entries()) {
      const inPlace = old?.children[index]
      const known = inPlace?.name === child ? inPlace : (byName ??= childrenOf(old)).get(child)
      const node = visit(childPath(path, child), child, known, rules, judgedBy === old?.judgedBy)
      if (node) children.push(node)
    }
    const isSame =
      old?.judgedBy === judgedBy &&
      isSameStamp(old.stamp, stamp) &&
      old.children.length === children.length &&
      children.every((child, index) => child === old.children[index])
    return isSame ? old : { name, stamp, kind: 'folder', mode: stats.mode & 0o7777, judgedBy, children }
  }

  const snapshot = visitFolder(root, '', lstatSync(root), previous, rulesOver(root))
  if (!snapshot) throw new Error(`${root} cannot be listed`)
  return { snapshot, unread }
}

/** Completes a scan by copying its unread files into the store. */
export function store(blobs: Blobs, { snapshot, unread }: Scan, onProgress: (done: number) => void): Folder {
  for (const [done, { path, node }] of unread.entries()) {
    onProgress(done)
    const bytes = attempt(() => readFileSync(path))
    Object.assign(node, bytes ? blobs.put(bytes) : { kind: 'skipped' })
  }
  return snapshot
}
