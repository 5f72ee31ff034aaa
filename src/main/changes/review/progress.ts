// Tells of the review's own share of a long undo: describing its files, and comparing them with the disk.
import { setImmediate } from 'node:timers/promises'
import type { UndoProgress } from '@shared/undo'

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
