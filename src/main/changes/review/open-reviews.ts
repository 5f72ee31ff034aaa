// The open reviews, in memory and in the database. Each is stored first, so a write that fails opens or closes none.
import type { Database } from '../../store/database'
import { deleteReview, readReviews, writeReview } from '../../store/reviews'
import type { ReviewState } from './state'

export interface OpenReviews {
  reviewsOf(conversationId: string): ReviewState[]
  find(id: string): ReviewState | undefined
  save(review: ReviewState): void
  remove(review: ReviewState): void
  /** Closes a review whose commit has been written. That works even on a full disk, where the database catches up later. */
  release(review: ReviewState): void
  /** Reopens a review whose commit was not written, even on a full disk. */
  restore(review: ReviewState): void
  /** Drops a deleted conversation's reviews from memory. The stored ones were deleted with it. */
  forget(conversationId: string): void
}

export function createOpenReviews(db: Database, onChange: (conversationId: string) => void): OpenReviews {
  const reviews = new Map<string, ReviewState>()
  const loaded = new Set<string>()

  function load(conversationId: string): void {
    if (loaded.has(conversationId)) return
    for (const review of readReviews(db, conversationId).map((body) => JSON.parse(body) as ReviewState))
      reviews.set(review.id, review)
    loaded.add(conversationId)
  }

  return {
    reviewsOf(conversationId) {
      load(conversationId)
      return [...reviews.values()].filter((review) => review.conversationId === conversationId)
    },
    find: (id) => reviews.get(id),
    save(review) {
      load(review.conversationId)
      writeReview(db, review.id, review.conversationId, JSON.stringify(review))
      reviews.set(review.id, review)
      onChange(review.conversationId)
    },
    remove({ id, conversationId }) {
      deleteReview(db, id)
      reviews.delete(id)
      onChange(conversationId)
    },
    release({ id, conversationId }) {
      db.release(() => deleteReview(db, id))
      reviews.delete(id)
      onChange(conversationId)
    },
    restore(given) {
      const { id, conversationId } = given
      reviews.set(id, { ...given, pending: undefined })
      db.release(() => {
        const review = reviews.get(id)
        if (review) writeReview(db, id, conversationId, JSON.stringify(review))
      })
      onChange(conversationId)
    },
    forget(conversationId) {
      for (const review of reviews.values()) if (review.conversationId === conversationId) reviews.delete(review.id)
      loaded.delete(conversationId)
    },
  }
}
