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

/** A list that has just opened hides its rows until it has reached its end, and any other move till then goes astray. */
const isSeekingEnd = (): boolean =>
  document.querySelector<HTMLElement>('.messages [data-testid="virtuoso-item-list"]')?.style.visibility === 'hidden'

/** A hit of the memory window, whose conversation has just opened. */
export function showHit(push: Push): void {
  if (push.type !== 'reveal') return
  uncoverConversation()
  if (push.entryId === undefined) return
  const target = { entryId: push.entryId, query: push.match }
  wanted = target
  requestAnimationFrame(function onceSettled() {
    if (wanted !== target) return
    if (isSeekingEnd()) requestAnimationFrame(onceSettled)
    else void reveal(target)
  })
}
