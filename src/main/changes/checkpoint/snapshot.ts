// A project as a tree that never changes. Two snapshots share what is the same, so comparing them is quick.
import type { Stats } from 'node:fs'
import { relative, sep } from 'node:path'
import type { Attributes, FileOwner, PathState } from '@shared/views'
import { messageOf, UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import { isWithin } from '../../workspace/paths'
import { inodeIdentity } from '../../workspace/write/state'

/** Numbers and not a text, since printing the times would take a third of a scan. */
export type Stamp = [inode: number, size: number, mtimeMs: number, ctimeMs: number, birthtimeMs: number]

export const stampOf = ({ ino, size, mtimeMs, ctimeMs, birthtimeMs }: Stats): Stamp => [
  ino,
  size,
  mtimeMs,
  ctimeMs,
  birthtimeMs,
]

export const isSameStamp = (one: Stamp | undefined, other: Stamp | undefined): boolean =>
  one?.[3] === other?.[3] && one?.[2] === other?.[2] && one?.[1] === other?.[1] && one?.[0] === other?.[0]

/** Nobody has written to it in between. A rename or a new hard link does not count. */
export const isUnwritten = (one: Stamp, other: Stamp): boolean =>
  one[0] === other[0] && one[1] === other[1] && one[2] === other[2]

export const identityOf = ([ino, , mtimeMs, , birthtimeMs]: Stamp): string =>
  inodeIdentity({ ino, mtimeMs, birthtimeMs })

interface Named {
  name: string
  /** The stamp differs whenever the path has been touched. */
  stamp: Stamp
  /** The path was touched so shortly before the scan that another change could leave the same stamp. */
  isFresh?: true
}

export type FileNode = Named & {
  kind: 'file'
  hash: string
  size: number
  mode: number
  owner?: FileOwner
  attributes?: Attributes
}

type LinkNode = Named & { kind: 'link'; target: string; owner?: FileOwner }

export type Folder = Named & {
  kind: 'folder'
  mode: number
  owner?: FileOwner
  attributes?: Attributes
  /** Stands for the .gitignore files that decided which of its children are covered. */
  judgedBy: string
  /** The folder is ignored, so only the files that git tracks in it are covered. */
  isIgnored?: true
  children: Node[]
}

/** Ignored, too large or unreadable. Its bytes are not known. */
export type Skipped = Named & {
  kind: 'skipped'
  isFolder?: true
  /** Nobody would miss what happens inside. */
  isDisposable?: true
  /** The folder is for logs or temporary files, so a change inside is not reported unless a file moves out of it. */
  isScratch?: true
  /** How many names a folder holds that is too large to follow. */
  count?: number
  /** What a small ignored folder holds, so that a removal or a move out of it is noticed. */
  children?: Skipped[]
}

export type Node = FileNode | LinkNode | Folder | Skipped

export const childPath = (folder: string, name: string): string =>
  folder.endsWith(sep) ? folder + name : folder + sep + name

export const childrenOf = (node: Node | undefined): Map<string, Node> =>
  new Map(node && 'children' in node ? node.children?.map((child) => [child.name, child]) : [])

/** Returns undefined for a node whose bytes are not known. */
export function stateOf(node: Node): PathState | undefined {
  if (node.kind === 'skipped') return undefined
  const { owner } = node
  if (node.kind === 'file')
    return { kind: 'file', hash: node.hash, size: node.size, mode: node.mode, owner, attributes: node.attributes }
  return node.kind === 'link'
    ? { kind: 'link', target: node.target, owner }
    : { kind: 'folder', mode: node.mode, owner, attributes: node.attributes }
}

/** Returns a function that gives the node at a path, if the snapshot has one. */
export function finderIn(root: string, snapshot: Folder | undefined): (path: string) => Node | undefined {
  const indexes = new WeakMap<Node, Map<string, Node>>()
  function childOf(node: Node | undefined, name: string): Node | undefined {
    if (!node || name === '') return node
    if (!indexes.has(node)) indexes.set(node, childrenOf(node))
    return indexes.get(node)?.get(name)
  }
  return (path) => (isWithin(root, path) ? relative(root, path).split(sep).reduce(childOf, snapshot) : undefined)
}

export function* nodesIn(folder: Folder): Generator<Node> {
  for (const child of folder.children) {
    yield child
    if (child.kind === 'folder') yield* nodesIn(child)
  }
}

/** Words a failed scan for people, as the reason why a command is not covered. */
export const problemOf = (error: unknown): { problem: Phrase } => ({
  problem: error instanceof UserError ? error.phrase : phrase('undo.scanFailed', { cause: messageOf(error) }),
})
