// The open reviews, in memory and in the database. Each is stored first, so a write that fails opens or closes none.
import type { Database } from '../../store/database'
import { deleteReview, readReviews, writeReview } from '../../store/reviews'
import type { Draft } from './state'

export interface Drafts {
  draftsOf(conversationId: string): Draft[]
  find(id: string): Draft | undefined
  save(draft: Draft): void
  remove(draft: Draft): void
  /** For a review whose commit has landed. It closes even on a full disk, where the database catches up later. */
  release(draft: Draft): void
  /** For a review whose commit did not land. It is open again even on a full disk. */
  restore(draft: Draft): void
  /** For a conversation that has been deleted, which took its stored reviews along. */
  forget(conversationId: string): void
}

export function createDrafts(db: Database, onChange: (conversationId: string) => void): Drafts {
  const drafts = new Map<string, Draft>()
  const loaded = new Set<string>()

  function load(conversationId: string): void {
    if (loaded.has(conversationId)) return
    for (const draft of readReviews(db, conversationId).map((body) => JSON.parse(body) as Draft))
      drafts.set(draft.id, draft)
    loaded.add(conversationId)
  }

  return {
    draftsOf(conversationId) {
      load(conversationId)
      return [...drafts.values()].filter((draft) => draft.conversationId === conversationId)
    },
    find: (id) => drafts.get(id),
    save(draft) {
      load(draft.conversationId)
      writeReview(db, draft.id, draft.conversationId, JSON.stringify(draft))
      drafts.set(draft.id, draft)
      onChange(draft.conversationId)
    },
    remove({ id, conversationId }) {
      deleteReview(db, id)
      drafts.delete(id)
      onChange(conversationId)
    },
    release({ id, conversationId }) {
      db.release(() => deleteReview(db, id))
      drafts.delete(id)
      onChange(conversationId)
    },
    restore(given) {
      const { id, conversationId } = given
      drafts.set(id, { ...given, pending: undefined })
      db.release(() => {
        const draft = drafts.get(id)
        if (draft) writeReview(db, id, conversationId, JSON.stringify(draft))
      })
      onChange(conversationId)
    },
    forget(conversationId) {
      for (const draft of drafts.values()) if (draft.conversationId === conversationId) drafts.delete(draft.id)
      loaded.delete(conversationId)
    },
  }
}
