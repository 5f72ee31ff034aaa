// Reads and compares the state of a path: absent, a file, a folder, a link, or something opaque.
import type { Stats } from 'node:fs'
import { dirname } from 'node:path'
import type { PathState } from '@shared/views'
import { FILE_LIMIT, type Change } from '../../api/files'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { linkTarget, nativePath } from '../../base/file-names'
import { renameFile } from '../../base/rename'
import { lstatIfPresent, upwards } from '../paths'
import { readWhole, type Blobs } from './blobs'
import { decode, documentOf } from '../text/codec'
import { modeOf, openPath, WRITE, type Access } from './access'
import { attributesAt, ownerIn, ownerOf, sameOwner } from './attributes'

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

/** Reads the state of `path` as it is now. The bytes of a file go into the store. */
export async function captureState(blobs: Blobs, path: string, stats = lstatIfPresent(path)): Promise<PathState> {
  if (!stats) return ABSENT
  const owner = ownerIn(stats)
  if (stats.isDirectory()) return { kind: 'folder', mode: modeOf(stats), owner, attributes: attributesAt(path) }
  if (stats.isSymbolicLink()) return { kind: 'link', target: linkTarget(path), owner }
  if (!stats.isFile()) throw specialFile(path)
  const content = stats.size > FILE_LIMIT.editBytes ? await blobs.putFile(path) : blobs.put(await readWhole(path))
  return { kind: 'file', ...content, mode: modeOf(stats), owner, attributes: attributesAt(path) }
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

/** Compares two states, ignoring modes, owners and attributes. */
export function sameContent(a: PathState, b: PathState): boolean {
  if (a.kind === 'file' && b.kind === 'file') return a.hash === b.hash
  if (a.kind === 'link' && b.kind === 'link') return a.target === b.target
  if (a.kind === 'opaque' && b.kind === 'opaque') return a.identity === b.identity
  return a.kind === b.kind
}

export const modeIn = (state: PathState): number | undefined => ('mode' in state ? state.mode : undefined)

export const isExecutable = (state: PathState): boolean => state.kind === 'file' && ((state.mode ?? 0) & 0o100) !== 0

/** A state with no mode or no owner of its own matches any. */
export function sameState(a: PathState, b: PathState): boolean {
  const sameMode = (modeIn(a) ?? modeIn(b)) === (modeIn(b) ?? modeIn(a))
  return sameContent(a, b) && sameMode && sameOwner(ownerOf(a), ownerOf(b))
}

/** Returns undefined if the content is missing, binary or too large to edit. `preferred` is the `encoding` setting. */
export async function storedDocument(
  blobs: Blobs,
  { hash, encoding }: { hash: string; encoding?: string },
  preferred: string,
): Promise<TextDocument | undefined> {
  if ((blobs.sizeOf(hash) ?? Infinity) > FILE_LIMIT.editBytes) return undefined
  const bytes = await blobs.get(hash)
  return bytes && (encoding === undefined ? decode(bytes, preferred) : documentOf(bytes, encoding))
}

// Files and whole folders that are never read. A change set can only rename them.

export interface OpaqueMove {
  from: string
  to: string
  state: Extract<PathState, { kind: 'opaque' }>
}

export const isOpaque = ({ before, after }: Change): boolean => before.kind === 'opaque' || after.kind === 'opaque'

export const matchesOpaque = (stats: Stats | undefined, state: PathState): boolean =>
  sameContent(opaqueState(stats), state)

/** Orders the moves so that each finds its place free. Throws unless all that is opaque both leaves and arrives. */
export function opaqueMovesIn(changes: Change[]): OpaqueMove[] {
  const own = new Map(changes.filter(isOpaque).map((change) => [change.path, change]))
  if (own.size === 0) return []
  const arrivals = new Map([...own.values()].map((change) => [change.movedFrom, change]))
  const moves: OpaqueMove[] = []
  // Each chain of moves starts at a free place, and goes on at the place that the last move has freed.
  for (const start of own.values()) {
    let arrival = start.before.kind === 'absent' ? start : undefined
    while (arrival?.after.kind === 'opaque') {
      const source = own.get(arrival.movedFrom ?? '')
      if (!source || !sameContent(source.before, arrival.after) || arrivals.get(source.path) !== arrival) break
      moves.push({ from: source.path, to: arrival.path, state: arrival.after })
      arrival = source
    }
  }
  const left = new Set(moves.map(({ from }) => from))
  const reached = new Set(moves.map(({ to }) => to))
  for (const { path, before, after } of own.values()) {
    if ((before.kind !== 'absent' && !left.has(path)) || (after.kind !== 'absent' && !reached.has(path)))
      throw new Error(`${path} can only be moved, and the other half of its move is missing`)
  }
  const inside = changes.find(({ path }) => upwards(dirname(path)).some((folder) => own.has(folder)))
  if (inside) throw new Error(`${inside.path} lies in a folder that moves as a whole`)
  return moves
}

/** Node has no rename that refuses to overwrite, so both ends are checked at the last moment. */
export function moveOpaque({ from, to, state }: OpaqueMove): void {
  const stats = lstatIfPresent(from)
  if (!stats || !matchesOpaque(stats, state)) throw new Error(`${from} is no longer what was to be moved`)
  if (lstatIfPresent(to)) throw new Error(`${to} is no longer free`)
  // A folder that gets another parent has its `..` rewritten.
  const close = stats.isDirectory() ? openPath(from, stats, WRITE) : undefined
  try {
    renameFile(nativePath(from), nativePath(to))
  } catch (error) {
    close?.()
    throw error
  }
  close?.(to)
}
