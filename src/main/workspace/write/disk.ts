// The only code that changes the user's files. Whatever can fail for want of space happens in `prepare`.
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { codeOf } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'
import { upwards } from '../paths'
import { chunksOf } from '../read/whole'
import type { Blobs } from './blobs'
import type { Step } from './journal'

const FILES_AT_ONCE = 16
const NO_HARD_LINKS = ['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK', 'ENOSYS', 'EISDIR']

export const temporaryBeside = (path: string): string =>
  join(dirname(path), `.outrigger-${randomBytes(6).toString('hex')}.tmp`)

export const isTemporary = (name: string): boolean => name.startsWith('.outrigger-') && name.endsWith('.tmp')

/** Waits for all even if one fails, so that no write is still under way during the roll-back. */
export async function allOf(writes: Promise<void>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(writes)) if (outcome.status === 'rejected') throw outcome.reason
}

async function inBatches<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += FILES_AT_ONCE)
    await allOf(items.slice(start, start + FILES_AT_ONCE).map(work))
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
export async function flush(files: string[], folders: string[]): Promise<void> {
  const isFolder = new Set(folders)
  await inBatches([...new Set(files), ...isFolder], async (path) => {
    try {
      await syncAfter(fs.openSync(path, isFolder.has(path) ? 'r' : 'r+'))
    } catch (error) {
      // Windows and some network drives cannot flush a folder, and a removed one needs none.
      if (!isFolder.has(path)) throw error
    }
  })
}

/** A second name for the same file keeps its owner, times and other hard links through a move. */
function linkIfPossible(from: string, to: string): boolean {
  try {
    fs.linkSync(from, to)
    return true
  } catch (error) {
    if (NO_HARD_LINKS.includes(codeOf(error) ?? '')) return false
    throw error
  }
}

/** Only root can give a file away. Planning writes in place wherever an edit would need that. */
function keepOwner({ owner }: Step, path: string): void {
  const { uid, gid } = fs.lstatSync(path)
  if (!owner || (owner.uid === uid && owner.gid === gid)) return
  if (process.geteuid?.() === 0) fs.lchownSync(path, owner.uid, owner.gid)
  else if (process.getgroups?.().includes(owner.gid)) fs.lchownSync(path, uid, owner.gid)
}

async function writeTemporary(blobs: Blobs, step: Step): Promise<void> {
  const { after, temporary, movedFrom } = step
  if (temporary === undefined) return
  if (after.kind === 'link') {
    fs.symlinkSync(after.target, temporary)
    keepOwner(step, temporary)
  }
  if (after.kind !== 'file' || (movedFrom !== undefined && linkIfPossible(movedFrom, temporary))) return
  const file = fs.openSync(temporary, 'wx', after.mode === undefined ? 0o666 : 0o600)
  await syncAfter(file, async () => {
    for await (const chunk of chunksOf(blobs.pathOf(after.hash))) fs.writeFileSync(file, chunk)
    // A change of owner clears the set-id bits, so the mode comes second.
    keepOwner(step, temporary)
    if (after.mode !== undefined) fs.fchmodSync(file, after.mode)
  })
}

export const outerFirst = (steps: Step[]): Step[] => steps.toSorted((a, b) => a.path.length - b.path.length)
const isNewFolder = ({ before, after }: Step): boolean => after.kind === 'folder' && before.kind !== 'folder'
const isRemoval = ({ before, after }: Step): boolean => after.kind === 'absent' || isSwap({ before, after })

/** A folder takes the place of a file or a link, or gives way to one. No single rename does that. */
export const isSwap = ({ before, after }: Pick<Change, 'before' | 'after'>): boolean =>
  before.kind !== 'absent' && after.kind !== 'absent' && (before.kind === 'folder') !== (after.kind === 'folder')

/** The swaps with all under them, which must wait for what they replace to go, and the other steps. */
export function splitSwaps(steps: Step[]): { swapped: Step[]; plain: Step[] } {
  const swaps = new Set(steps.filter(isSwap).map(({ path }) => path))
  const isSwapped = ({ path }: Step): boolean => swaps.size > 0 && upwards(path).some((above) => swaps.has(above))
  return { swapped: steps.filter(isSwapped), plain: steps.filter((step) => !isSwapped(step)) }
}

function makeFolders(steps: Step[]): void {
  for (const step of outerFirst(steps.filter(isNewFolder))) {
    fs.mkdirSync(step.path, { recursive: true })
    keepOwner(step, step.path)
  }
}

function remove(steps: Step[]): void {
  for (const { path, before } of outerFirst(steps.filter(isRemoval)).reverse()) {
    if (before.kind === 'folder') fs.rmdirSync(path)
    else fs.unlinkSync(path)
  }
}

/** Makes the new folders and puts all new content beside its place. */
export async function prepare(blobs: Blobs, steps: Step[]): Promise<void> {
  makeFolders(splitSwaps(steps).plain)
  await inBatches(steps, (step) => writeTemporary(blobs, step))
}

/** Overwrites before it shortens, so that restoring the old bytes needs no new space. */
function writeInPlace(blobs: Blobs, path: string, after: PathState): void {
  if (after.kind !== 'file') return
  const mode = after.mode ?? fs.statSync(path).mode & 0o7777
  const file = fs.openSync(path, 'r+')
  try {
    fs.writeFileSync(file, fs.readFileSync(blobs.pathOf(after.hash)))
    fs.ftruncateSync(file, after.size)
    // Writing clears the set-id bits.
    if ((fs.fstatSync(file).mode & 0o7777) !== mode) fs.fchmodSync(file, mode)
    fs.fsyncSync(file)
  } finally {
    fs.closeSync(file)
  }
}

export const isInPlace = ({ after, temporary }: Step): boolean => after.kind === 'file' && temporary === undefined

/** Puts the prepared steps into effect, without a pause in which another write could slip in. */
export function apply(blobs: Blobs, steps: Step[]): void {
  for (const { path, after } of steps.filter(isInPlace)) writeInPlace(blobs, path, after)
  const { swapped, plain } = splitSwaps(steps)
  remove(swapped)
  makeFolders(swapped)
  for (const { path, temporary } of steps) if (temporary !== undefined) fs.renameSync(temporary, path)
  remove(plain)
  for (const { path, after } of outerFirst(steps).reverse()) {
    if (after.kind === 'folder' && after.mode !== undefined) fs.chmodSync(path, after.mode)
  }
}
