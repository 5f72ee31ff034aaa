import { useEffect, useEffectEvent, useState } from 'react'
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
