// Keeps the editor's right-hand side and the main process's copy of it in step.
import { useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { Outcome } from '@shared/ipc'
import type { ReviewFile, ReviewText } from '@shared/review'
import { inOrder, refetchHunks, sendEdit, useReviews } from '../state/reviews'

export function useReviewText(reviewId: string, { path, version }: ReviewFile) {
  const revision = useReviews((state) => state.revision)
  const [loaded, setLoaded] = useState<Outcome<ReviewText | undefined>>()
  /** The version that the editor's text grew from. */
  const base = useRef(version)
  const unsent = useRef<string>(undefined)

  useEffect(() => {
    let wanted = true
    void inOrder(async () => {
      if (!wanted) return
      const outcome = await window.outrigger.request('review.text', { reviewId, path })
      // Typing wins over an echo. Once it has been sent, the text is fetched again.
      if (!wanted || unsent.current !== undefined) return
      if (outcome.ok && outcome.value) base.current = outcome.value.version
      // At once, so that no key falls between this check and the editor taking the text.
      flushSync(() => setLoaded(outcome))
    })
    return () => {
      wanted = false
    }
  }, [reviewId, path, version, revision])

  /** Keys that are typed while one edit travels go together in the next. */
  function edit(text: string) {
    const isQueued = unsent.current !== undefined
    unsent.current = text
    if (isQueued) return
    void inOrder(async () => {
      const latest = unsent.current ?? text
      unsent.current = undefined
      const next = await sendEdit(reviewId, path, base.current, latest)
      // It stays behind the file's version if a save was merged in, which the editor has yet to show.
      base.current = next ?? base.current
      refetchHunks()
    })
  }

  return { loaded, edit }
}
