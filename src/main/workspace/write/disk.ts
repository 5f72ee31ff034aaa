// The only code that changes the user's files. Whatever can fail for want of space happens in `prepare`.
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { codeOf } from '@shared/errors'
import type { Change } from '../../api/files'
import { nativePath } from '../../base/file-names'
import { renameFile } from '../../base/rename'
import { upwards } from '../paths'
import { chunksOf, type Blobs } from './blobs'
import { modeOf, openPath, READ, WRITE, type Access } from './access'
import { attributesOf, attributesToSet, giveAttributes, giveOwner, ownerOf } from './attributes'
import type { Step } from './journal'
import { isOpaque, moveOpaque, opaqueMovesIn } from './state'
import type { Tick } from './progress'

export interface Writing {
  blobs: Blobs
  /** Has the folders open that the steps write in. */
  access: Access
  /** Old states come back, so a read-only mark is no obstacle, and an owner that cannot be given is no error. */
  restores: boolean
}

const FILES_AT_ONCE = 16
const PIECE_BYTES = 256 * 1024
const SET_ID_BITS = 0o6000
const NO_HARD_LINKS = ['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK', 'ENOSYS', 'EISDIR']

export const temporaryBeside = (path: string): string =>
  join(dirname(path), `.outrigger-${randomBytes(6).toString('hex')}.tmp`)

export const TEMPORARY_GLOB = '.outrigger-*.tmp'

export const isTemporary = (name: string): boolean => name.startsWith('.outrigger-') && name.endsWith('.tmp')

/** Waits for all even if one fails, so that no write is still under way during the roll-back. */
export async function awaitAllWrites(writes: Promise<void>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(writes)) if (outcome.status === 'rejected') throw outcome.reason
}

/** Keeps several under way, so that one slow flush does not hold up the rest. None starts after a failure. */
async function forEachFile<T>(items: T[], work: (item: T) => Promise<void>, tick?: Tick): Promise<void> {
  let next = 0
  async function drain(): Promise<void> {
    try {
      while (next < items.length) {
        await work(items[next++] as T)
        await tick?.()
      }
    } finally {
      next = items.length
    }
  }
  await awaitAllWrites(items.slice(0, FILES_AT_ONCE).map(drain))
}

/** Only the wait for the disk leaves the main thread: each trip to the thread pool costs more than an open or a close. */
async function syncAfter(file: number, work?: () => Promise<void>): Promise<void> {
  try {
    await work?.()
    await promisify(fs.fsync)(file)
  } finally {
    fs.closeSync(file)
  }
}

/** Makes files, and the names in folders, survive a power cut. */
export async function flush(files: string[], folders: string[], tick?: Tick): Promise<void> {
  const isFolder = new Set(folders)
  async function flushOne(path: string): Promise<void> {
    try {
      await syncAfter(fs.openSync(nativePath(path), isFolder.has(path) ? 'r' : 'r+'))
    } catch (error) {
      // Windows and some network drives cannot flush a folder, and a removed one needs none.
      if (!isFolder.has(path)) throw error
    }
  }
  await awaitAllWrites([forEachFile([...new Set(files)], flushOne, tick), forEachFile([...isFolder], flushOne)])
}

/** A second name for the same file keeps its owner, times and other hard links through a move. */
function linkIfPossible(from: string, to: string): boolean {
  try {
    fs.linkSync(nativePath(from), nativePath(to))
    return true
  } catch (error) {
    if (NO_HARD_LINKS.includes(codeOf(error) ?? '')) return false
    throw error
  }
}

async function writeTemporary({ blobs, restores }: Writing, step: Step): Promise<void> {
  const { before, after, temporary, movedFrom } = step
  if (temporary === undefined) return
  if (after.kind === 'link') {
    fs.symlinkSync(nativePath(after.target), nativePath(temporary))
    giveOwner(temporary, after.owner, { mayFail: restores })
  }
  if (after.kind !== 'file' || (movedFrom !== undefined && linkIfPossible(movedFrom, temporary))) return
  const file = fs.openSync(nativePath(temporary), 'wx', after.mode === undefined ? 0o666 : 0o600)
  await syncAfter(file, async () => {
    for await (const chunk of chunksOf(blobs.pathOf(after.hash))) fs.writeFileSync(file, chunk)
    // A change of owner clears the set-id bits, so the mode comes second. They must not lend another's rights.
    const hasOwner = giveOwner(temporary, after.owner, { mayFail: restores })
    if (after.mode === undefined) return
    // A file that is new to the project keeps what its folder gives it. One that moves may reach a disk without attributes.
    const isNew = !restores && after.attributes === undefined
    const mayFail = restores || before.kind !== 'file'
    const mode = isNew ? after.mode : giveAttributes(temporary, attributesOf(after), after.mode, { mayFail })
    fs.fchmodSync(file, hasOwner ? mode : mode & ~SET_ID_BITS)
  })
}

export const outerFirst = (steps: Step[]): Step[] => steps.toSorted((a, b) => a.path.length - b.path.length)
const isNewFolder = ({ before, after }: Step): boolean => after.kind === 'folder' && before.kind !== 'folder'
const isRemoval = (step: Step): boolean => !isOpaque(step) && (step.after.kind === 'absent' || isSwap(step))

/** A folder takes the place of a file or a link, or gives way to one. No single rename does that. */
export const isSwap = ({ before, after }: Pick<Change, 'before' | 'after'>): boolean =>
  before.kind !== 'absent' && after.kind !== 'absent' && (before.kind === 'folder') !== (after.kind === 'folder')

/** The swaps with all under them, which must wait for what they replace to go, and the other steps. */
export function splitSwaps(steps: Step[]): { swapped: Step[]; plain: Step[] } {
  const swaps = new Set(steps.filter(isSwap).map(({ path }) => path))
  const isSwapped = ({ path }: Step): boolean => swaps.size > 0 && upwards(path).some((above) => swaps.has(above))
  return { swapped: steps.filter(isSwapped), plain: steps.filter((step) => !isSwapped(step)) }
}

function makeFolders({ restores }: Writing, steps: Step[]): void {
  for (const { path, after } of outerFirst(steps.filter(isNewFolder))) {
    fs.mkdirSync(nativePath(path), { recursive: true })
    giveOwner(path, ownerOf(after), { mayFail: restores })
  }
}

function remove(steps: Step[]): void {
  for (const { path, before } of outerFirst(steps.filter(isRemoval)).reverse()) {
    if (before.kind === 'folder') fs.rmdirSync(nativePath(path))
    else fs.unlinkSync(nativePath(path))
  }
}

export const hasTemporary = ({ temporary }: Step): boolean => temporary !== undefined

/** Makes the new folders and puts all new content beside its place, with a tick for each temporary. */
export async function prepare(writing: Writing, steps: Step[], tick?: Tick): Promise<void> {
  makeFolders(writing, splitSwaps(steps).plain)
  await forEachFile(steps.filter(hasTemporary), (step) => writeTemporary(writing, step), tick)
}

function whileWritable<T>({ restores }: Writing, path: string, work: () => T): T {
  const close = restores ? openPath(path, fs.lstatSync(nativePath(path)), READ | WRITE) : undefined
  try {
    return work()
  } finally {
    close?.()
  }
}

/** Gives a path that stays the attributes that come back with the step. Returns the mode to give it. */
function restoreAttributes(writing: Writing, { path, before, after }: Step, mode: number): number {
  if (!writing.restores || !attributesToSet(before, after)) return mode
  return whileWritable(writing, path, () => giveAttributes(path, attributesOf(after), mode, { mayFail: true }))
}

/** Copies in pieces, since undo restores files of any size. */
function copyInto(file: number, path: string): void {
  const source = fs.openSync(path, 'r')
  try {
    const piece = Buffer.allocUnsafe(PIECE_BYTES)
    for (let length; (length = fs.readSync(source, piece)) > 0;) fs.writeFileSync(file, piece.subarray(0, length))
  } finally {
    fs.closeSync(source)
  }
}

/** Overwrites before it shortens, so that restoring the old bytes needs no new space. */
function writeInPlace(writing: Writing, step: Step): void {
  const { path, after } = step
  if (after.kind !== 'file') return
  const file = whileWritable(writing, path, () => fs.openSync(nativePath(path), 'r+'))
  try {
    const mode = restoreAttributes(writing, step, after.mode ?? modeOf(fs.fstatSync(file)))
    copyInto(file, writing.blobs.pathOf(after.hash))
    fs.ftruncateSync(file, after.size)
    const hasOwner = giveOwner(path, after.owner, { mayFail: writing.restores })
    // Writing clears the set-id bits.
    if (modeOf(fs.fstatSync(file)) !== mode) fs.fchmodSync(file, hasOwner ? mode : mode & ~SET_ID_BITS)
    fs.fsyncSync(file)
  } finally {
    fs.closeSync(file)
  }
}

export const isInPlace = ({ after, temporary }: Step): boolean => after.kind === 'file' && temporary === undefined

/** Puts the prepared steps into effect, without a pause in which another write could slip in, and ends the access. */
export function apply(writing: Writing, steps: Step[]): void {
  for (const step of steps.filter(isInPlace)) writeInPlace(writing, step)
  const { swapped, plain } = splitSwaps(steps)
  // What moves whole needs the folder that it goes to, and must be out of the one that it leaves.
  remove(swapped.filter(isNewFolder))
  makeFolders(writing, swapped)
  for (const move of opaqueMovesIn(steps)) moveOpaque(move)
  remove(swapped.filter((step) => !isNewFolder(step)))
  for (const { path, temporary } of steps) {
    if (temporary !== undefined) renameFile(nativePath(temporary), nativePath(path))
  }
  remove(plain)
  const modes = new Map<string, number>()
  for (const step of steps) {
    const { path, before, after } = step
    if (after.kind !== 'folder') continue
    if (before.kind === 'folder') giveOwner(path, after.owner, { mayFail: writing.restores })
    if (after.mode === undefined) continue
    if (before.kind === 'folder') modes.set(path, restoreAttributes(writing, step, after.mode))
    // A moved folder is made anew too.
    else modes.set(path, giveAttributes(path, attributesOf(after), after.mode, { mayFail: true }))
  }
  writing.access.close(modes)
}
