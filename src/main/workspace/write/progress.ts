// Progress reports for work on many files: a commit, an undo, or preparing its review.
import { setImmediate } from 'node:timers/promises'
import type { UndoProgress } from '@shared/undo'
/** Awaited about once a file, so that it can let the event loop run. */
export type OnProgress = (done: number, total: number) => Promise<void> | undefined

/** Counts one item of a phase as done. */
export type Tick = () => Promise<void> | undefined

/** Starts a phase of `items` that takes the work on `total` files from the fraction `from` to the fraction `to`. */
export function startPhase(
  onProgress: OnProgress | undefined,
  { total, items, from = 0, to = 1 }: { total: number; items: number; from?: number; to?: number },
): Tick {
  let done = 0
  return () => onProgress?.(Math.floor(total * (from + ((to - from) * ++done) / items)), total)
}

// A review has its own share of a long undo: describing its files, and comparing them with the disk.

/** Fewer files than this take no time worth a line. */
const FILES_PER_REPORT = 200

export type CountFiles = (done: number, total: number) => Promise<void>

/** `report` is called without a progress when the work is over, if it has heard of any. */
export async function withProgress<Value>(
  report: (progress?: UndoProgress) => void,
  work: (count: CountFiles) => Promise<Value>,
): Promise<Value> {
  let reported = 0
  try {
    return await work(async (done, total) => {
      if (done - reported < FILES_PER_REPORT) return
      reported = done
      report({ stage: 'checking', done, total })
      // Small files are read synchronously, which would leave the window without answers until the end.
      await setImmediate()
    })
  } finally {
    if (reported > 0) report()
  }
}
