import { useCallback, useRef, useState } from 'react'

const nearEnd = 24

/** Keeps a list at its end while it grows, until the user scrolls up. */
export function useFollow() {
  const scroller = useRef<HTMLElement | null>(null)
  const pinned = useRef(true)
  const [following, setFollowing] = useState(true)
  const cleanUp = useRef<() => void>(undefined)

  const keepUp = useCallback(() => {
    if (pinned.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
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
      let last = { top: element.scrollTop, height: element.scrollHeight }
      const onScroll = () => {
        const { scrollTop: top, scrollHeight: height, clientHeight } = element
        if (height - top - clientHeight < nearEnd) pinned.current = true
        // A list that shrinks also scrolls up, and that is not the user.
        else if (top < last.top && height >= last.height) pinned.current = false
        last = { top, height }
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
