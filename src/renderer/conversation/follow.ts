import { useCallback, useRef, useState } from 'react'

const nearEnd = 24

/** Keeps a list at its end while it grows, until the user scrolls up. */
export function useFollow() {
  const scroller = useRef<HTMLElement | null>(null)
  const pinned = useRef(true)
  const lastTop = useRef(0)
  const [following, setFollowing] = useState(true)
  const cleanUp = useRef<() => void>(undefined)

  const keepUp = useCallback(() => {
    const element = scroller.current
    if (!pinned.current || !element) return
    element.scrollTo({ top: element.scrollHeight })
    // One scroll event may report both this move and the user's after it.
    lastTop.current = element.scrollTop
  }, [])

  const resume = useCallback(() => {
    pinned.current = true
    setFollowing(true)
    keepUp()
  }, [keepUp])

  /** Holds the view still, as when a row opens under the pointer. */
  const pause = useCallback(() => {
    pinned.current = false
  }, [])

  const attach = useCallback(
    (element: HTMLElement | Window | null) => {
      cleanUp.current?.()
      if (!(element instanceof HTMLElement)) return
      scroller.current = element
      const onScroll = () => {
        const { scrollTop: top, scrollHeight: height, clientHeight } = element
        const gap = height - top - clientHeight
        // A list that shrinks also scrolls up, but stays at its end.
        if (top < lastTop.current && gap > 2) pinned.current = false
        else if (gap < nearEnd) pinned.current = true
        lastTop.current = top
        setFollowing(pinned.current)
      }
      const observer = new ResizeObserver(keepUp)
      observer.observe(element)
      element.addEventListener('scroll', onScroll, { passive: true })
      cleanUp.current = () => {
        observer.disconnect()
        element.removeEventListener('scroll', onScroll)
      }
    },
    [keepUp],
  )

  return { attach, keepUp, resume, pause, following }
}
