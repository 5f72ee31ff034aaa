import type { Stats } from 'node:fs'
import type { PathState } from '@shared/views'
import { FILE_LIMIT } from '../../api/files'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { linkTarget } from '../../base/file-names'
import { lstatIfPresent } from '../paths'
import { readWhole } from '../read/whole'
import { decode, documentOf } from '../text/codec'
import { modeOf, type Access } from './access'
import { accessListAt } from './attributes'
import type { Blobs } from './blobs'
import { ownerIn, ownerOf, sameOwner } from './owners'

export const ABSENT: PathState = { kind: 'absent' }

/**
 * What a rename keeps. The time of birth tells apart a new file that was given a freed inode. Where the file system
 * has none, the time of the last write stands in.
 */
export const inodeIdentity = ({ ino, birthtimeMs, mtimeMs }: Pick<Stats, 'ino' | 'birthtimeMs' | 'mtimeMs'>): string =>
  `${ino}-${birthtimeMs || mtimeMs}`

export const opaqueState = (stats: Stats | undefined): PathState =>
  stats ? { kind: 'opaque', identity: inodeIdentity(stats), isFolder: stats.isDirectory() } : ABSENT

export const specialFile = (path: string): ToolError =>
  new ToolError(`${path} is a pipe, a socket or a device, which the file tools do not touch`, {
    advice: 'Use a command for it.',
  })

/** What lies at `path` now. The bytes of a file go into the store. */
export async function captureState(blobs: Blobs, path: string, stats = lstatIfPresent(path)): Promise<PathState> {
  if (!stats) return ABSENT
  const owner = ownerIn(stats)
  if (stats.isDirectory()) return { kind: 'folder', mode: modeOf(stats), owner, accessList: accessListAt(path) }
  if (stats.isSymbolicLink()) return { kind: 'link', target: linkTarget(path), owner }
  if (!stats.isFile()) throw specialFile(path)
  const content = stats.size > FILE_LIMIT.editBytes ? await blobs.putFile(path) : blobs.put(await readWhole(path))
  return { kind: 'file', ...content, mode: modeOf(stats), owner, accessList: accessListAt(path) }
}

/** As `captureState`, through closed folders too. Nothing lies at a path that has a file or a link on its way. */
export async function captureThrough(
  access: Access,
  blobs: Blobs,
  path: string,
  stats = access.lstat(path),
): Promise<PathState> {
  return stats ? access.reading(path, stats, () => captureState(blobs, path, stats)) : ABSENT
}

/** Modes and owners aside. */
export function sameContent(a: PathState, b: PathState): boolean {
  if (a.kind === 'file' && b.kind === 'file') return a.hash === b.hash
  if (a.kind === 'link' && b.kind === 'link') return a.target === b.target
  if (a.kind === 'opaque' && b.kind === 'opaque') return a.identity === b.identity
  return a.kind === b.kind
}

export const modeIn = (state: PathState): number | undefined => ('mode' in state ? state.mode : undefined)

/** A state with no mode or no owner of its own matches any. */
export function sameState(a: PathState, b: PathState): boolean {
  const sameMode = (modeIn(a) ?? modeIn(b)) === (modeIn(b) ?? modeIn(a))
  return sameContent(a, b) && sameMode && sameOwner(ownerOf(a), ownerOf(b))
}

/** Undefined if the content is missing, binary or too large to edit. `preferred` is the `encoding` setting. */
export async function storedDocument(
  blobs: Blobs,
  { hash, encoding }: { hash: string; encoding?: string },
  preferred: string,
): Promise<TextDocument | undefined> {
  if ((blobs.sizeOf(hash) ?? Infinity) > FILE_LIMIT.editBytes) return undefined
  const bytes = await blobs.get(hash)
  return bytes && (encoding === undefined ? decode(bytes, preferred) : documentOf(bytes, encoding))
}
