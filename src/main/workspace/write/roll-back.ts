import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { messageOf } from '@shared/errors'
import { lstatIfPresent } from '../paths'
import { hashFile, type Blobs } from './blobs'
import { apply, isInPlace, isSwap, outerFirst, prepare, splitSwaps, temporaryBeside } from './disk'
import type { Step } from './journal'
import { captureState, liesInFolders, modeOf, sameContent, sameState } from './state'

export interface RollBack {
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
  fs.copyFileSync(path, copy)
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

export async function rollBack(blobs: Blobs, steps: Step[], { applied = steps, home }: Options): Promise<RollBack> {
  const report: RollBack = { failures: [], untouched: [], setAside: [] }
  const attempt = async (path: string, work: () => Promise<void> | void): Promise<void> => {
    try {
      await work()
    } catch (error) {
      report.failures.push(`${path} (${messageOf(error)})`)
    }
  }
  const discard = (path?: string): Promise<void> =>
    attempt(path ?? '', () => void (path && lstatIfPresent(path) && fs.rmSync(path)))
  const movedTo = new Map(steps.map(({ movedFrom, path, after }) => [movedFrom, { path, after }]))

  async function restore(step: Step): Promise<void> {
    const { path, before, after } = step
    // Hashing alone needs no space, which may be just what ran out.
    const stateOf = async (at: string): Promise<Step['before']> =>
      lstatIfPresent(at)?.isFile()
        ? { kind: 'file', ...(await hashFile(at)), mode: modeOf(fs.statSync(at)) }
        : captureState(blobs, at)
    if (before.kind === 'absent' && !liesInFolders(path)) return
    const current = await stateOf(path)
    if (sameContent(before, after) ? sameState(current, before) : sameContent(current, before)) return
    const isHalfSwapped = isSwap(step) && current.kind === 'absent'
    if (!sameContent(current, after) && !isHalfSwapped) {
      if (!isInPlace(step) || current.kind !== 'file') return void report.untouched.push(path)
      if (home !== undefined) report.setAside.push(setAside(home, path))
    }
    if (before.kind === 'file' && (await hashFile(blobs.pathOf(before.hash))).hash !== before.hash) {
      throw new Error('its stored copy is damaged')
    }
    const moved = movedTo.get(path)
    const needsTemporary = (before.kind === 'file' && !isInPlace(step)) || before.kind === 'link'
    const reverse: Step = {
      path,
      before: current,
      after: before,
      owner: step.owner,
      temporary: needsTemporary ? temporaryBeside(path) : undefined,
      movedFrom: moved && sameContent(await stateOf(moved.path), before) ? moved.path : undefined,
    }
    try {
      await prepare(blobs, [reverse])
      apply(blobs, [reverse])
    } finally {
      await discard(reverse.temporary)
    }
  }

  for (const { temporary } of steps) await discard(temporary)
  // What existed comes back from the outside in; only then does what is new go, from the inside out.
  const ordered = outerFirst(applied)
  const existed = ordered.filter(({ before }) => before.kind !== 'absent')
  const created = ordered.filter(({ before }) => before.kind === 'absent').reverse()
  // A file can take its place back from a folder only once that is empty.
  const inTheWay = new Set(splitSwaps(steps).swapped)
  const [early, late] = [created.filter((step) => inTheWay.has(step)), created.filter((step) => !inTheWay.has(step))]
  for (const step of [...early, ...existed, ...late]) await attempt(step.path, () => restore(step))
  return report
}
