import { readlinkSync, type Stats } from 'node:fs'
import { dirname } from 'node:path'
import type { PathState } from '@shared/views'
import { FILE_LIMIT } from '../../api/files'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { lstatIfPresent, upwards } from '../paths'
import { readWhole } from '../read/whole'
import { decode, documentOf } from '../text/codec'
import type { Blobs } from './blobs'

export const ABSENT: PathState = { kind: 'absent' }

export const modeOf = (stats: Stats): number => stats.mode & 0o7777

export const specialFile = (path: string): ToolError =>
  new ToolError(`${path} is a pipe, a socket or a device, which the file tools do not touch. Use a command for it.`)

/** What lies at `path` now. The bytes of a file go into the store. */
export async function captureState(blobs: Blobs, path: string, stats = lstatIfPresent(path)): Promise<PathState> {
  if (!stats) return ABSENT
  if (stats.isDirectory()) return { kind: 'folder', mode: modeOf(stats) }
  if (stats.isSymbolicLink()) return { kind: 'link', target: readlinkSync(path) }
  if (!stats.isFile()) throw specialFile(path)
  const content = stats.size > FILE_LIMIT.editBytes ? await blobs.putFile(path) : blobs.put(await readWhole(path))
  return { kind: 'file', ...content, mode: modeOf(stats) }
}

/** Modes aside. */
export function sameContent(a: PathState, b: PathState): boolean {
  if (a.kind === 'file' && b.kind === 'file') return a.hash === b.hash
  if (a.kind === 'link' && b.kind === 'link') return a.target === b.target
  return a.kind === b.kind
}

/** A state with no mode of its own matches any. */
export function sameState(a: PathState, b: PathState): boolean {
  const modes = [a, b].flatMap((state) => ('mode' in state ? (state.mode ?? []) : []))
  return sameContent(a, b) && new Set(modes).size < 2
}

/** False if a folder on the way is missing, or has given way to a file or a link: nothing lies at that path itself. */
export const liesInFolders = (path: string): boolean =>
  upwards(dirname(path))
    .reverse()
    .every((folder) => lstatIfPresent(folder)?.isDirectory())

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
