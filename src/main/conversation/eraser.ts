// Has deleted conversations erased in the background, and tries again for as long as something is in the way.
import pLimit from 'p-limit'
import { attempt } from '@shared/errors'
import { hasErasures } from '../store/erasure'
import { isAlive } from '../base/process-identity'
import type { Storage } from '../workspace/storage'
import { createThread } from '../base/thread'
import type { EraseWorker } from './erase-worker'
import workerFile from './erase-worker?modulePath'
import { logError } from '../store/log'

const RETRY = { firstMs: 250, longestMs: 60_000 }

export interface Eraser {
  /** Begins on whatever erasures are recorded, by this process or another. */
  start(): void
  /** Makes a last attempt. What that leaves, the next start takes up. */
  close(): Promise<void>
}

export function createEraser({ home, db }: Storage): Eraser {
  const thread = createThread<EraseWorker>(workerFile, home, {})
  const oneAtATime = pLimit(1)
  let retry: NodeJS.Timeout | undefined
  let isClosing = false

  function isTurnRunning(): boolean {
    const owners = db.sql<string>('SELECT owner FROM conversations WHERE owner IS NOT NULL').pluck().all()
    return owners.some(isAlive)
  }

  async function tryErasing(): Promise<boolean> {
    try {
      return !attempt(() => hasErasures(db)) || (await thread.use().erase(isClosing && !isTurnRunning()))
    } catch (error) {
      logError(home, error)
      return false
    }
  }

  async function keepTrying(waitMs: number): Promise<void> {
    if ((await oneAtATime(tryErasing)) || isClosing) return
    clearTimeout(retry)
    retry = setTimeout(() => void keepTrying(Math.min(2 * waitMs, RETRY.longestMs)), waitMs).unref()
  }

  return {
    start: () => void keepTrying(RETRY.firstMs),
    async close() {
      isClosing = true
      clearTimeout(retry)
      await oneAtATime(tryErasing)
      await thread.close()
    },
  }
}
