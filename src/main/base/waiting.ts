// Two ways to stop waiting. Neither stops the work, which others may share.

/** The value of `promise`, or undefined once `ms` have passed or `signal` aborts. Leaves no timer or listener. */
export function within<Value>(promise: Promise<Value>, ms: number, signal?: AbortSignal): Promise<Value | undefined> {
  if (signal?.aborted) return Promise.resolve(undefined)
  const gaveUp = Promise.withResolvers<undefined>()
  const giveUp = () => gaveUp.resolve(undefined)
  const timer = Number.isFinite(ms) ? setTimeout(giveUp, ms) : undefined
  signal?.addEventListener('abort', giveUp)
  return Promise.race([promise, gaveUp.promise]).finally(() => {
    clearTimeout(timer)
    signal?.removeEventListener('abort', giveUp)
  })
}

/** The value of `work`, or the reason of `signal` as an error. */
export function until<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason as Error)
    if (signal.aborted) stop()
    signal.addEventListener('abort', stop)
    work.finally(() => signal.removeEventListener('abort', stop)).then(resolve, reject)
  })
}
