// Brings an entry into sight: loads the pages down to it, scrolls to it and highlights the matches.
import pLimit from 'p-limit'
import { useEffect, type RefObject } from 'react'
import { create } from 'zustand'
import type { Entry } from '@shared/conversation'
import type { Push } from '@shared/ipc'
import { request, useApp } from '../state/app'
import { uncoverConversation } from '../state/layout'

async function loadPages(downTo: number): Promise<void> {
  const start = useApp.getState().transcript
  const first = start?.entries[0]?.id
  if (!start || first === undefined) return
  const { conversationId } = start
  let { hasEarlier } = start
  let earlier: Entry[] = []
  let before: number | undefined = first
  while (hasEarlier && before !== undefined && before > downTo) {
    const outcome = await request('conversation.earlier', { conversationId, before })
    if (!outcome.ok) return
    const page: Entry[] = outcome.value.entries
    earlier = [...page, ...earlier]
    hasEarlier = outcome.value.hasEarlier
    before = page[0]?.id
  }
  // Another conversation or branch may have opened meanwhile.
  const { transcript } = useApp.getState()
  if (before === first || transcript?.conversationId !== conversationId || transcript.entries[0]?.id !== first) return
  useApp.setState({ transcript: { ...transcript, entries: [...earlier, ...transcript.entries], hasEarlier } })
}

const pageQueue = pLimit(1)

/** Loads the pages down to that entry. Loads run one at a time, as each starts where the last ended. */
export const loadEarlier = (downTo: number): Promise<void> => pageQueue(loadPages, downTo)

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

/** Scrolls to a search hit of the memory window, whose conversation has just opened. */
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

/** `openings` counts the requests, as a second one puts the focus back in the field. It is 0 while closed. */
export const useFind = create<{ openings: number }>(() => ({ openings: 0 }))

export function openFind(): void {
  if (useApp.getState().transcript) useFind.setState(({ openings }) => ({ openings: openings + 1 }))
}

export function closeFind(): void {
  useFind.setState({ openings: 0 })
  void reveal(undefined)
}

// Marks matches with the CSS highlight API, which leaves React's nodes alone.

/** A match may run across nodes, as in coloured code. */
function rangesIn(row: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT)
  const nodes: { node: Node; start: number }[] = []
  let text = ''
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length })
    text += node.nodeValue
  }
  return [...text.matchAll(pattern)].flatMap(({ 0: match, index }) => {
    const end = index + match.length
    const from = nodes.findLast(({ start }) => start <= index)
    const to = nodes.findLast(({ start }) => start < end)
    if (!from || !to) return []
    const range = new Range()
    range.setStart(from.node, index - from.start)
    range.setEnd(to.node, end - to.start)
    return [range]
  })
}

/** Scrolls each box around the range that hides it, from the innermost out to the list. */
function bringIntoSight(range: Range, list: Element): void {
  for (let box = range.startContainer.parentElement; box && list.contains(box); box = box.parentElement) {
    const inner = range.getBoundingClientRect()
    const outer = box.getBoundingClientRect()
    if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2
    if (inner.left < outer.left || inner.right > outer.right)
      box.scrollLeft += inner.left - outer.left - outer.width / 2
  }
}

/** Highlights the matches. `arrived` says that the list rests at the target's row, which may exceed the window. */
export function useMatchHighlights(
  frame: RefObject<HTMLElement | null>,
  target: Target | undefined,
  arrived: boolean,
): void {
  useEffect(() => {
    const list = frame.current
    if (!list || !target?.query) return
    const pattern = new RegExp(target.query.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu')
    const ranges = (selector: string) => [...list.querySelectorAll(selector)].flatMap((row) => rangesIn(row, pattern))
    let seeking = arrived
    const mark = () => {
      const current = ranges(`[data-entry="${target.entryId}"]`)
      CSS.highlights.set('match', new Highlight(...ranges('.row')))
      CSS.highlights.set('current-match', Object.assign(new Highlight(...current), { priority: 1 }))
      if (!seeking || !current[0]) return
      seeking = false
      bringIntoSight(current[0], list)
    }
    mark()
    const observer = new MutationObserver(mark)
    observer.observe(list, { subtree: true, childList: true, characterData: true })
    return () => {
      observer.disconnect()
      CSS.highlights.delete('match')
      CSS.highlights.delete('current-match')
    }
  }, [frame, target, arrived])
}
