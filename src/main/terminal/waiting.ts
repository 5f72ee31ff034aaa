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
