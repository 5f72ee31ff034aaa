// Hooks through which a component asks the main process for something.
import { useEffect, useEffectEvent, useState } from 'react'
import { create } from 'zustand'
import type { Phrase } from '@shared/i18n'
import type { Channel, Input, Outcome, Reply } from '@shared/ipc'

/** Asks when the component appears, and again when `version` changes. Undefined until the first answer. */
export function useAnswer<C extends Channel>(channel: C, input: Input<C>, version?: unknown) {
  const [answer, setAnswer] = useState<Outcome<Reply<C>>>()
  const ask = useEffectEvent(() => window.outrigger.request(channel, input))
  useEffect(() => {
    let wanted = true
    void ask().then((outcome) => wanted && setAnswer(outcome))
    return () => {
      wanted = false
    }
  }, [version])
  return answer
}

/** Sends requests for a control that shows its own failure. `request` says whether it worked. */
export function useRequest() {
  const [error, setError] = useState<Phrase>()
  async function request<C extends Channel>(channel: C, input: Input<C>): Promise<boolean> {
    const outcome = await window.outrigger.request(channel, input)
    setError(outcome.ok ? undefined : outcome.error)
    return outcome.ok
  }
  return { error, request }
}

/** A counter that rises whenever notes, conversations or documents may have changed, so that views fetch them again. */
export const useStoredVersion = create<number>(() => 0)

export const bumpStoredVersion = (): void => useStoredVersion.setState((version) => version + 1)
