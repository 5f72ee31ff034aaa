// Notices what other processes do in the store.
import type { Overview } from '@shared/ipc'
import type { Core } from '../app/core'

const POLL_MS = 1000

/** `shown` gives what the window lists. Returns the function that stops. */
export function watchStore(core: Core, shown: () => Overview['conversations'], onChange: () => void): () => void {
  let known = core.dataVersion()
  const poll = setInterval(() => {
    const version = core.dataVersion()
    // A process that is killed writes nothing to say so.
    const hasEnded = shown().some(({ id, runsElsewhere }) => runsElsewhere && !core.conversation(id)?.running)
    if (version === known && !hasEnded) return
    known = version
    onChange()
  }, POLL_MS)
  return () => clearInterval(poll)
}
