// The mode that the user has chosen for an unsent message. It takes effect with the next message.
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Transcript } from '@shared/ipc'
import { modes, type Mode } from '@shared/workflow'
import { useApp } from './app'
import { withKey } from './unsaved'
import { unsentKey } from './unsent'

type Choices = Record<string, Mode>

const useChoices = create<Choices>()(persist((): Choices => ({}), { name: 'modes' }))

export const chosenMode = (key: string): Mode | undefined => useChoices.getState()[key]
export const chooseMode = (key: string, mode?: Mode): void =>
  void useChoices.setState((choices) => withKey(choices, key, mode), true)

/** A message sent during a turn joins that turn, and so its mode. */
const inForce = (chosen?: Mode, transcript?: Transcript): Mode =>
  (transcript?.live ? undefined : chosen) ?? transcript?.mode ?? 'code'

export function useMode(key: string): Mode {
  const chosen = useChoices((choices) => choices[key])
  return useApp(({ transcript }) => inForce(chosen, transcript))
}

export function chooseNextMode(): void {
  const { overview, transcript } = useApp.getState()
  const key = unsentKey(overview?.project?.id, transcript?.conversationId)
  chooseMode(key, modes[(modes.indexOf(inForce(chosenMode(key), transcript)) + 1) % modes.length])
}

// A gate or an offer has changed the mode, which overtakes an earlier choice.
window.outrigger.listen((push) => {
  if (push.type === 'turn' && push.event.type === 'entry' && push.event.entry.type === 'mode')
    chooseMode(push.conversationId)
})
