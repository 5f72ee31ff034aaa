// The one line that says how the last action went.
import { create } from 'zustand'
import type { Channel, Input, Notice, Outcome, Reply } from '@shared/ipc'

/** `forgotten` is the id of a note that the line offers to restore. */
export const useStatus = create<{ status?: Notice & { forgotten?: string } }>(() => ({}))

export const report = (status?: Notice & { forgotten?: string }): void => useStatus.setState({ status })

export async function attempt<C extends Channel>(channel: C, input: Input<C>): Promise<Outcome<Reply<C>>> {
  const outcome = await window.outrigger.request(channel, input)
  report(outcome.ok ? undefined : { level: 'error', text: outcome.error })
  return outcome
}
