import { useState } from 'react'
import type { Phrase } from '@shared/i18n'
import type { Channel, Input } from '@shared/ipc'

/** For a control that shows its own failure. `request` says whether it worked. */
export function useRequest() {
  const [error, setError] = useState<Phrase>()
  async function request<C extends Channel>(channel: C, input: Input<C>): Promise<boolean> {
    const outcome = await window.outrigger.request(channel, input)
    setError(outcome.ok ? undefined : outcome.error)
    return outcome.ok
  }
  return { error, request }
}
