// The memory window's requests, the line that says how the last one went, and its keys.
import { create } from 'zustand'
import type { Channel, Input, Notice, Outcome, Reply } from '@shared/ipc'
import { commandOf } from '../shell/keys'

/** The status line. `forgotten` is the id of a note that the line offers to restore. */
export const useStatus = create<{ status?: Notice & { forgotten?: string } }>(() => ({}))

export const report = (status?: Notice & { forgotten?: string }): void => useStatus.setState({ status })

export async function attempt<C extends Channel>(channel: C, input: Input<C>): Promise<Outcome<Reply<C>>> {
  const outcome = await window.outrigger.request(channel, input)
  report(outcome.ok ? undefined : { level: 'error', text: outcome.error })
  return outcome
}

export const focusSearch = (): void => {
  const box = document.querySelector<HTMLInputElement>('[type=search]')
  box?.focus()
  box?.select()
}

/** Up and Down walk from the search box through the results. */
function step(event: KeyboardEvent, by: number): void {
  const stops = [...document.querySelectorAll<HTMLElement>('[type=search], [data-stop]')]
  const at = stops.findIndex((stop) => stop === event.target)
  if (at < 0) return
  event.preventDefault()
  stops[at + by]?.focus()
}

export function onKeyDown(event: KeyboardEvent): void {
  if (event.isComposing) return
  const command = commandOf(event)
  if (command === 'find' || command === 'memory') {
    event.preventDefault()
    focusSearch()
  } else if (event.key === 'ArrowDown') step(event, 1)
  else if (event.key === 'ArrowUp') step(event, -1)
  else if (event.ctrlKey && event.key === 'w') window.close()
}
