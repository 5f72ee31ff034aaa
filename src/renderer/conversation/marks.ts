// Marks matches with the CSS highlight API, which leaves React's nodes alone.
import { useEffect, type RefObject } from 'react'
import type { Target } from './reveal'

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

/** `arrived`: the list has come to rest at the target's row, which may be taller than the window. */
export function useMarks(frame: RefObject<HTMLElement | null>, target: Target | undefined, arrived: boolean): void {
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
