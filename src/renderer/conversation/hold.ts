import { useLayoutEffect, useRef, type RefObject } from 'react'
import type { VirtuosoHandle } from 'react-virtuoso'
import type { Target } from './reveal'

/** How far beyond the window rows are drawn, in pixels. */
export const OVERSCAN = 800
const FRAMES_TO_SETTLE = 8

/**
 * The list makes room for earlier rows by a guess at their height. Near the top it draws them at once, and their real
 * height would move what the user reads, so this holds that row in place. A new `target` lets go of it.
 */
export function useHeldPlace(
  frame: RefObject<HTMLElement | null>,
  list: RefObject<VirtuosoHandle | null>,
  firstIndex: number,
  target: Target | undefined,
): void {
  const lastFirstIndex = useRef(firstIndex)
  useLayoutEffect(() => {
    const grew = firstIndex < lastFirstIndex.current
    lastFirstIndex.current = firstIndex
    const scroller = frame.current?.querySelector('.messages')
    if (!grew || !scroller || scroller.scrollTop > OVERSCAN) return

    // The list takes in its new rows after this effect, so these are still the old ones.
    const offsetOf = (row: Element) => row.getBoundingClientRect().top - scroller.getBoundingClientRect().top
    const rows = [...scroller.querySelectorAll('[data-item-index]')]
    const held = rows.findLast((row) => offsetOf(row) <= 0) ?? rows[0]
    if (!held) return
    const index = Number(held.getAttribute('data-item-index'))
    const offset = offsetOf(held)

    let frames = FRAMES_TO_SETTLE
    let request = requestAnimationFrame(function hold() {
      const row = scroller.querySelector(`[data-item-index="${index}"]`)
      if (row) scroller.scrollTop += offsetOf(row) - offset
      else list.current?.scrollToIndex({ index: index - firstIndex, offset: -offset })
      if (--frames > 0) request = requestAnimationFrame(hold)
    })
    return () => cancelAnimationFrame(request)
  }, [frame, list, firstIndex, target])
}
