// A project as a tree that never changes. Two snapshots share what is the same, so comparing them is quick.
import { sep } from 'node:path'
import type { PathState } from '@shared/views'
import type { ChangeSet } from '../../api/files'

/** Numbers and not a text, since printing the times would take a third of a scan. */
export type Stamp = [inode: number, size: number, mtimeMs: number, ctimeMs: number]

export const isSameStamp = (one: Stamp | undefined, other: Stamp | undefined): boolean =>
  one?.[3] === other?.[3] && one?.[2] === other?.[2] && one?.[1] === other?.[1] && one?.[0] === other?.[0]

interface Named {
  name: string
  /** Differs whenever the path has been touched. */
  stamp: Stamp
  /** It was touched so shortly before the scan that another change could leave the same stamp. */
  isFresh?: true
}

export type FileNode = Named & { kind: 'file'; hash: string; size: number; mode: number }
/** `judgedBy` stands for the .gitignore files that decided which of its children are covered. */
export type Folder = Named & { kind: 'folder'; mode: number; judgedBy: string; children: Node[] }
/** `skipped`: ignored, too large or unreadable. Only its stamp is known. */
export type Node = FileNode | Folder | (Named & ({ kind: 'link'; target: string } | { kind: 'skipped' }))

export interface Difference {
  changes: ChangeSet
  /** Paths that changed and cannot be restored. */
  uncovered: string[]
}

export const childPath = (folder: string, name: string): string =>
  folder.endsWith(sep) ? folder + name : folder + sep + name

export const childrenOf = (node: Node | undefined): Map<string, Node> =>
  new Map(node?.kind === 'folder' ? node.children.map((child) => [child.name, child]) : [])

function stateOf(node: Node | undefined): PathState {
  if (node?.kind === 'file') return { kind: 'file', hash: node.hash, size: node.size, mode: node.mode }
  if (node?.kind === 'link') return { kind: 'link', target: node.target }
  return node?.kind === 'folder' ? { kind: 'folder', mode: node.mode } : { kind: 'absent' }
}

export function compare(root: string, first: Folder, second: Folder): Difference {
  const difference: Difference = { changes: [], uncovered: [] }

  function compareChildren(folder: string, old: Node | undefined, now: Node | undefined): void {
    const [olds, nows] = [childrenOf(old), childrenOf(now)]
    for (const [name, child] of olds) visit(childPath(folder, name), child, nows.get(name))
    for (const [name, child] of nows) if (!olds.has(name)) visit(childPath(folder, name), undefined, child)
  }

  function visit(path: string, old: Node | undefined, now: Node | undefined): void {
    if (old === now) return
    if (old?.kind === 'skipped' || now?.kind === 'skipped') {
      if (!isSameStamp(old?.stamp, now?.stamp)) difference.uncovered.push(path)
      return
    }
    const [before, after] = [stateOf(old), stateOf(now)]
    if (JSON.stringify(before) !== JSON.stringify(after)) difference.changes.push({ path, before, after })
    if (before.kind === 'folder' || after.kind === 'folder') compareChildren(path, old, now)
  }

  if (first !== second) compareChildren(root, first, second)
  return difference
}
