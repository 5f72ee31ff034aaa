// Rolls back a commit that failed, and settles the commits that a crashed process left half done.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { phrase, type Phrase } from '@shared/i18n'
import { messageOf } from '@shared/errors'
import type { PathState } from '@shared/views'
import { isAlive } from '../../base/process-identity'
import type { Storage } from '../storage'
import { nativePath } from '../../base/file-names'
import { modeOf, withAccess, type Access } from './access'
import { hashFile, type Blobs } from './blobs'
import { dropCommit, finishCommit, openCommits, type OpenCommit, type Step } from './journal'
import { LockTimeout, withLocks } from './locks'
import {
  captureThrough,
  matchesOpaque,
  isOpaque,
  moveOpaque,
  opaqueMovesIn,
  sameContent,
  sameState,
  type OpaqueMove,
} from './state'
import { ownerIn, withJournalledOwner, withOwner } from './attributes'
import { apply, isInPlace, isSwap, outerFirst, prepare, splitSwaps, temporaryBeside } from './disk'

interface RollBack {
  /** Paths that could not be restored or removed, each with its cause. */
  failures: string[]
  /** Changed by someone else since, and left as they are. */
  untouched: string[]
  /** Copies of what was found in files that were being written in place. */
  setAside: string[]
}

function setAside(home: string, path: string): string {
  const copy = join(home, 'recovered', randomUUID(), basename(path))
  fs.mkdirSync(dirname(copy), { recursive: true, mode: 0o700 })
  fs.copyFileSync(nativePath(path), nativePath(copy))
  return copy
}

interface Options {
  /** The steps that may have taken effect, where that is known. */
  applied?: Step[]
  /**
   * After a crash, a file written in place may be torn or may hold the user's later work, and nothing tells which.
   * Its bytes are kept in this home first.
   */
  home?: string
}

/** Hashing alone needs no space, which may be just what ran out. */
async function stateOf(access: Access, blobs: Blobs, path: string): Promise<PathState> {
  const stats = access.lstat(path)
  if (!stats?.isFile()) return captureThrough(access, blobs, path, stats)
  const content = await access.reading(path, stats, () => hashFile(path))
  return { kind: 'file', ...content, mode: modeOf(stats), owner: ownerIn(stats) }
}

function discard(access: Access, temporary: string): void {
  if (!access.lstat(temporary)) return
  access.openForWriting(dirname(temporary))
  fs.unlinkSync(nativePath(temporary))
}

export async function rollBack(blobs: Blobs, steps: Step[], { applied = steps, home }: Options): Promise<RollBack> {
  const report: RollBack = { failures: [], untouched: [], setAside: [] }
  /** Each piece of work has its own access, since the one before it may have made or removed folders. */
  async function attempt(path: string, work: (access: Access) => Promise<void> | void): Promise<void> {
    await withAccess(work).catch((error: unknown) => report.failures.push(`${path} (${messageOf(error)})`))
  }
  const movedTo = new Map(steps.map(({ movedFrom, path }) => [movedFrom, path]))

  async function restore(access: Access, step: Step): Promise<void> {
    const { path, before, after } = step
    const current = await stateOf(access, blobs, path)
    if (sameContent(before, after) ? sameState(current, before) : sameContent(current, before)) return
    const isHalfSwapped = isSwap(step) && current.kind === 'absent'
    if (!sameContent(current, after) && !isHalfSwapped) {
      const stats = access.lstat(path)
      if (!isInPlace(step) || !stats?.isFile()) return void report.untouched.push(path)
      if (home !== undefined) report.setAside.push(await access.reading(path, stats, async () => setAside(home, path)))
    }
    if (before.kind === 'file' && (await hashFile(blobs.pathOf(before.hash))).hash !== before.hash) {
      throw new Error('its stored copy is damaged')
    }
    const moved = movedTo.get(path)
    const needsTemporary = (before.kind === 'file' && !isInPlace(step)) || before.kind === 'link'
    const temporary = needsTemporary ? temporaryBeside(path) : undefined
    const movedFrom = moved && sameContent(await stateOf(access, blobs, moved), before) ? moved : undefined
    const reverse: Step = { path, before: current, after: before, temporary, movedFrom }
    const writing = { blobs, access, restores: true }
    if (before.kind !== 'folder' || current.kind !== 'folder') access.openForWriting(dirname(path))
    try {
      await prepare(writing, [reverse])
      apply(writing, [reverse])
    } finally {
      if (temporary) await attempt(temporary, (own) => discard(own, temporary))
    }
  }

  async function restoreAll(some: Step[]): Promise<void> {
    for (const step of some) await attempt(step.path, (access) => restore(access, withJournalledOwner(step)))
  }

  function moveBack(access: Access, { from, to, state }: OpaqueMove): void {
    if (matchesOpaque(access.lstat(from), state)) return
    if (access.lstat(from) || !matchesOpaque(access.lstat(to), state)) return void report.untouched.push(to)
    access.openForWriting(dirname(from))
    access.openForWriting(dirname(to))
    moveOpaque({ from: to, to: from, state })
  }

  for (const { temporary } of steps) if (temporary) await attempt(temporary, (access) => discard(access, temporary))
  // What existed comes back from the outside in; only then does what is new go, from the inside out.
  const ordered = outerFirst(applied.filter((step) => !isOpaque(step)))
  const existed = ordered.filter(({ before }) => before.kind !== 'absent')
  const created = ordered.filter(({ before }) => before.kind === 'absent').reverse()
  await restoreAll(existed.filter(({ before }) => before.kind === 'folder'))
  for (const move of opaqueMovesIn(applied).reverse()) await attempt(move.to, (access) => moveBack(access, move))
  // A file can take its place back from a folder only once that is empty.
  const inTheWay = new Set(splitSwaps(steps).swapped)
  await restoreAll(created.filter((step) => inTheWay.has(step)))
  await restoreAll(existed.filter(({ before }) => before.kind !== 'folder'))
  await restoreAll(created.filter((step) => !inTheWay.has(step)))
  return report
}

export const abandonedCommits = ({ db }: Storage): OpenCommit[] =>
  openCommits(db).filter(({ owner }) => !isAlive(owner))

export const pathsOf = ({ steps }: OpenCommit): string[] => steps.map(({ path }) => path)

async function hasStepLanded(access: Access, blobs: Blobs, step: Step): Promise<boolean> {
  const { path, before, after } = step
  if (isOpaque(step)) return matchesOpaque(access.lstat(path), after)
  const current = await captureThrough(access, blobs, path)
  if (sameContent(before, after)) return sameState(current, after)
  // Folders get their modes last of all. A new one may have had to do without its owner.
  return after.kind === 'folder' ? sameState(current, withOwner(after, undefined)) : sameContent(current, after)
}

const hasLanded = ({ blobs }: Storage, { steps }: OpenCommit): Promise<boolean> =>
  withAccess(async (access) => {
    for (const step of steps) if (!(await hasStepLanded(access, blobs, step))) return false
    return true
  }).catch(() => false)

/** Settles a commit whose process died: it stands if all of it landed, and is taken back otherwise. Hold its locks. */
export async function recoverCommit(storage: Storage, commit: OpenCommit): Promise<Phrase[]> {
  const { db, blobs, home } = storage
  // Another process may have got to it first.
  if (!openCommits(db).some(({ id }) => id === commit.id)) return []
  if (await hasLanded(storage, commit)) {
    finishCommit(db, commit.id)
    return []
  }
  const report = await rollBack(blobs, commit.steps, { home })
  dropCommit(db, commit.id)
  const details = (['untouched', 'setAside', 'failures'] as const).filter((kind) => report[kind].length > 0)
  return [
    phrase('recovery.rolledBack', { count: commit.steps.length, path: commit.steps[0]?.path ?? '' }),
    ...details.map((kind) => phrase(`recovery.${kind}`, { paths: report[kind].join(', ') })),
  ]
}

export async function recoverAll(storage: Storage): Promise<Phrase[]> {
  const notes: Phrase[] = []
  for (const commit of abandonedCommits(storage)) {
    try {
      const recover = (): Promise<Phrase[]> => recoverCommit(storage, commit)
      notes.push(...(await withLocks(storage.db, pathsOf(commit), { holder: 'recovery from a crash' }, recover)))
    } catch (error) {
      // Whoever holds these paths recovers them before writing.
      if (!(error instanceof LockTimeout)) throw error
    }
  }
  return notes
}
