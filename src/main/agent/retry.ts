// A busy server or a dropped stream is tried again, for a stated time and with a countdown.
import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '@shared/errors'
import type { TurnEvent } from '@shared/events'
import { phrase, say } from '@shared/i18n'
import { ModelFailure } from '../models/model'

const FIRST_WAIT_MS = 1000
const LONGEST_WAIT_MS = 30_000

export interface RetryPolicy {
  /** Counted from the first failure. */
  retrySeconds: number
  emit(event: TurnEvent): void
  signal: AbortSignal
}

async function countDown(ms: number, cause: string, { retrySeconds, emit, signal }: RetryPolicy): Promise<void> {
  const until = performance.now() + ms
  try {
    for (let left = ms; left > 0; left = until - performance.now()) {
      const seconds = Math.ceil(left / 1000)
      emit({ type: 'status', text: phrase('turn.retrying', { cause, seconds, limit: retrySeconds }) })
      await sleep(left - (seconds - 1) * 1000, undefined, { signal })
    }
  } finally {
    emit({ type: 'status' })
  }
}

export async function withRetries<T>(request: () => Promise<T>, policy: RetryPolicy): Promise<T> {
  const { retrySeconds } = policy
  let deadline: number | undefined
  for (let tries = 1; ; tries++) {
    try {
      return await request()
    } catch (error) {
      if (!(error instanceof ModelFailure) || error.remedy?.kind !== 'wait' || retrySeconds === 0) throw error
      if (error.remedy.unreachable && tries === 1) throw error
      deadline ??= Date.now() + retrySeconds * 1000
      // Jitter keeps conversations that failed together from coming back together.
      const backoff = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_WAIT_MS) * (1 - Math.random() / 4)
      const wait = error.remedy.afterMs ?? backoff
      // What follows the semicolon is advice for a person who has to try again.
      const cause = say(error.phrase).replace(/[;；][^;；]*$/, '')
      if (Date.now() + wait > deadline) {
        const values = { cause, count: tries, seconds: Math.ceil(wait / 1000) }
        throw new UserError(error.remedy.afterMs ? 'turn.retryLater' : 'turn.gaveUp', values)
      }
      policy.emit({ type: 'retry', cause })
      await countDown(wait, cause, policy)
    }
  }
}
