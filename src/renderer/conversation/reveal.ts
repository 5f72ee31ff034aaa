import { create } from 'zustand'
import { loadEarlier } from './earlier'

/** An entry to bring into sight: a match of `query`, or else a branch that was switched to with the button `focus`. */
export interface Target {
  entryId: number
  query?: string
  focus?: 'previous' | 'next'
}

export const useTarget = create<{ target?: Target }>(() => ({}))

let wanted: Target | undefined

export async function reveal(target?: Target): Promise<void> {
  wanted = target
  if (target) await loadEarlier(target.entryId)
  if (wanted === target) useTarget.setState({ target })
}
