// Compares a project before and after a command, into the journal.
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { addToCounter, setCounter } from '../../store/database'
import { showPath } from '../paths'
import type { Storage } from '../storage'
import { createThread } from '../thread'
import { beginCommand, commitsSince, dropCommit, finishCommand, journalMark } from '../write/journal'
import { withoutCommits } from './attribute'
import { problemOf } from './problem'
import type { Listener, Scanner } from './scanner'
import scannerFile from './scanner?modulePath'

const STORED_BYTES = 'stored_bytes'
const NAMED_PATHS = 20

export const storeLimitOf = ({ undo }: Settings): number => undo.storeMegabytes * 1024 * 1024

export interface WatchRequest {
  root: string
  turn: number
  command: string
  settings: Settings
}

/** A command that is being watched. Exactly one of these ends that. */
export interface Watch {
  /** Never rejects: a failure is noted in the journal. `goesOn`: the command has not ended. */
  finish(goesOn: boolean): Promise<void>
  cancel(): void
}

export type Checkpoints = ReturnType<typeof createCheckpoints>

export function createCheckpoints({ home, db, blobs }: Storage) {
  const progressListeners = new Set<Listener['progress']>()
  const listener: Listener = { progress: (...args) => progressListeners.forEach((tell) => tell(...args)) }
  const thread = createThread<Scanner>(scannerFile, home, listener)
  const finishListeners = new Set<() => void>()
  const open = new Set<Promise<unknown>>()

  /** `close` waits for it. */
  function track(work: Promise<unknown>): void {
    const over: Promise<unknown> = Promise.allSettled([work]).then(() => open.delete(over))
    open.add(over)
  }

  async function watch({ root, turn, command, settings }: WatchRequest): Promise<Watch | { problem: Phrase }> {
    const mark = journalMark(db)
    const uncovered = phrase('undo.uncovered.command', { command })
    // Should this process die, the row stays behind to say that the command is not covered.
    const id = beginCommand(db, turn, command, [uncovered])
    const over = Promise.withResolvers<void>()
    track(over.promise)
    function close(write: () => void): void {
      db.release(write)
      over.resolve()
      for (const tell of finishListeners) tell()
    }

    const { problem } = await thread.use().begin(id, root, storeLimitOf(settings)).catch(problemOf)
    if (problem) {
      close(() => finishCommand(db, id, [], [uncovered]))
      return { problem }
    }

    async function compare(goesOn: boolean): Promise<() => void> {
      const found = await thread.use().end(id)
      if ('problem' in found) return () => finishCommand(db, id, [], [uncovered, found.problem])
      const changes = await withoutCommits(blobs, found.changes, commitsSince(db, mark), settings.encoding)
      const names = found.uncovered.map((path) => showPath(root, path))
      const paths = names.slice(0, NAMED_PATHS).join(', ') + (names.length > NAMED_PATHS ? ', …' : '')
      const notes = [
        ...(names.length > 0 ? [phrase('undo.uncovered.paths', { command, paths })] : []),
        ...(goesOn ? [phrase('undo.uncovered.background', { command })] : []),
      ]
      return () => finishCommand(db, id, changes, notes)
    }
    return {
      finish: async (goesOn) => close(await compare(goesOn).catch(() => () => finishCommand(db, id, [], [uncovered]))),
      cancel() {
        track(thread.use().cancel(id))
        close(() => dropCommit(db, id))
      },
    }
  }

  async function sweep(settings: Settings): Promise<number> {
    const bytes = await thread.use().sweep(storeLimitOf(settings))
    setCounter(db, STORED_BYTES, bytes)
    return bytes
  }

  /** Walking the store is slow, so a running sum says when it is due. */
  async function tidy(settings: Settings): Promise<void> {
    const growth = blobs.takeGrowth() + (thread.isStarted() ? await thread.use().takeGrowth() : 0)
    if (growth > 0 && addToCounter(db, STORED_BYTES, growth) > storeLimitOf(settings)) await sweep(settings)
  }

  const subscribe = <T>(listeners: Set<T>, one: T): (() => void) => (listeners.add(one), () => listeners.delete(one))

  return {
    /** Starts the project's first snapshot, if it has none. Gives the reason if it cannot be covered. */
    prepare: async (root: string, settings: Settings): Promise<Phrase | undefined> =>
      (await thread.use().prepare(root, storeLimitOf(settings)).catch(problemOf)).problem,
    watch,
    /** Brings the store within its limit, and gives its size. */
    sweep,
    tidy: (settings: Settings): void => track(tidy(settings)),
    /** These two return the function that unsubscribes. */
    onProgress: (tell: Listener['progress']) => subscribe(progressListeners, tell),
    onCompared: (tell: () => void) => subscribe(finishListeners, tell),
    /** End the commands first. */
    async close(): Promise<void> {
      while (open.size > 0) await Promise.all(open)
      if (thread.isStarted()) await Promise.allSettled([thread.use().saveAll()])
      await thread.close()
    },
  }
}
