import { useState } from 'react'
import type { Choice } from '@shared/review'
import { focusComposer } from '../composer/focus'
import { declineReview, finishReview } from '../state/reviews'
import { forgetUnsaved } from '../state/unsaved'

/** `busy` stays set once the review has closed, so that its buttons cannot be pressed again while it goes. */
export function useFinishing(reviewId: string) {
  const [busy, setBusy] = useState(false)
  async function close(closing: Promise<boolean>): Promise<void> {
    setBusy(true)
    if (!(await closing)) return setBusy(false)
    forgetUnsaved(reviewId)
    focusComposer()
  }
  return {
    busy,
    finish: (rest: Choice, acceptEdits = false) => void close(finishReview(reviewId, rest, acceptEdits)),
    decline: () => void close(declineReview(reviewId)),
  }
}
