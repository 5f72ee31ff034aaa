import { create } from 'zustand'
import type { Push } from '@shared/ipc'
import { uncoverConversation } from '../state/layout'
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

/** A hit of the memory window, whose conversation has just opened. */
export function showHit(push: Push): void {
  if (push.type !== 'reveal') return
  uncoverConversation()
  if (push.entryId !== undefined) void reveal({ entryId: push.entryId, query: push.match })
}
