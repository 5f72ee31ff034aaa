/** The exit code of a command that was interrupted. */
export const INTERRUPTED = 130

/** From now on, a signal that would end the process calls `listener` instead. */
export function onInterrupt(listener: () => void): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, listener)
}
