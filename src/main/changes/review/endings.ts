// How a finished review is written: by the turn that waits for it, or here. It stays stored meanwhile, and after a crash
// the journal says whether the write went through.
import type { EntryBody, Message } from '@shared/conversation'
import { attempt, UserError } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import type { Choice } from '@shared/review'
import type { UndoPreview, UndoProgress } from '@shared/undo'
import type { ChangeSet } from '../../api/files'
import { reasonOf } from '../../api/tool'
import { findConversation, insertTurn } from '../../store/conversations'
import type { Database } from '../../store/database'
import type { Storage } from '../../workspace/storage'
import { commit } from '../../workspace/write/commit'
import { changesOfTurn } from '../../workspace/write/journal'
import { sameContent } from '../../workspace/write/state'
import type { Drafts } from '../draft'
import type { Undo, UndoPlan } from '../undo'
import { leftOutOf } from './draft'
import { feedbackOn } from './feedback'
import type { ReviewContext } from './file'
import type { OpenReviews } from './open-reviews'
import type { ReviewOutcome } from './outcome'
import { hasRemarks } from './remarks'
import { NO_SAFEGUARDS, type PendingCommit, type ReviewState } from './state'

export interface FinishedReview extends ReviewOutcome {
  /** Drops the stored review. It is kept until its commit has been written, so that a crash loses nothing typed into it. */
  close?: () => void
}

export interface ReviewListeners {
  changed(conversationId: string): void
  /** Passes on what the user did in a review that no turn waited for. */
  tell(conversationId: string, feedback: EntryBody): void
  /** An undo, a redo or a draft has been written. With it, a message may have been taken back. */
  rewound(conversationId: string, message?: Message): void
  /** The user has sent comments that no turn waited for, on which the conversation goes on. */
  goOn(conversationId: string): void
  /** Hears of slow work on the files of a review, and with no progress that it is over. */
  progress?(conversationId: string, progress?: UndoProgress): void
}

function pendingCommit(db: Database, turn: number, { changes, report, fates }: ReviewOutcome): PendingCommit {
  return { turn, earlierChanges: changesOfTurn(db, turn).length, changes, report, fates }
}

/** A commit is written whole or not at all, so one of its steps is proof. A sub-agent's write to the same path is not. */
function isWritten(db: Database, { turn, earlierChanges, changes }: PendingCommit): boolean {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  return changesOfTurn(db, turn)
    .slice(earlierChanges)
    .some(({ path, before, after }) => {
      const change = byPath.get(path)
      // A step that starts from other content was merged with a save, and so ends in other content too.
      return change !== undefined && (sameContent(after, change.after) || !sameContent(before, change.before))
    })
}

export function createEndings(
  storage: Storage,
  open: OpenReviews,
  undo: Undo,
  drafts: Drafts,
  listeners: ReviewListeners,
) {
  const { db } = storage
  const { reviewsOf, save, remove, release, restore } = open
  const waiting = new Map<string, (outcome: FinishedReview) => void>()
  /** Finished reviews that their turns have yet to commit. They are stored, but no longer open. */
  const handedOver = new Set<string>()
  const recovered = new Set<string>()

  function hasCommitted({ conversationId, undo: preview, pending }: ReviewState): boolean {
    if (!pending) return false
    if (!preview) return isWritten(db, pending)
    const stored = findConversation(db, conversationId)
    const isUndone = stored && undo.undoneTurns(stored).includes(pending.turn)
    return isUndone === (preview.direction === 'undo')
  }

  /** A review that a crash left behind after its commit had been written is closed before anyone sees it. */
  function recover(conversationId: string): void {
    if (recovered.has(conversationId)) return
    const interrupted = reviewsOf(conversationId).filter(({ pending }) => pending)
    const committed = interrupted.filter(hasCommitted)
    recovered.add(conversationId)
    for (const review of committed) {
      release(review)
      // Telling fails while another process runs the conversation, which must not keep the window from showing it.
      if (!review.undo)
        attempt(() => listeners.tell(conversationId, feedbackOn(review, review.pending ?? { report: '' })))
    }
    for (const review of interrupted) if (!committed.includes(review)) restore(review)
  }

  /** Opens the review of a proposal for the turn that made it. */
  async function awaitOutcome(review: ReviewState, signal: AbortSignal): Promise<FinishedReview> {
    const { promise, resolve, reject } = Promise.withResolvers<FinishedReview>()
    function stopWaiting(): void {
      if (waiting.delete(review.id)) listeners.changed(review.conversationId)
      reject(signal.reason)
    }
    waiting.set(review.id, resolve)
    signal.addEventListener('abort', stopWaiting)
    try {
      save(review)
      return await promise
    } finally {
      signal.removeEventListener('abort', stopWaiting)
      waiting.delete(review.id)
    }
  }

  function answer({ id, conversationId }: ReviewState, outcome: FinishedReview): void {
    const resolve = waiting.get(id)
    waiting.delete(id)
    listeners.changed(conversationId)
    resolve?.(outcome)
  }

  /** Keeps the review stored until `write` is through, and open if that fails. */
  async function closeAfter(review: ReviewState, pending: PendingCommit, write: () => Promise<unknown>): Promise<void> {
    save({ ...review, pending })
    try {
      await write()
    } catch (error) {
      restore(review)
      throw error
    }
    release(review)
  }

  async function commitWithoutTurn({ review, encoding }: ReviewContext, outcome: ReviewOutcome): Promise<void> {
    const { conversationId, kind, root, safeguards = NO_SAFEGUARDS } = review
    const { changes, report } = outcome
    if (changes.length > 0) {
      if (kind === 'applied') await undo.assertSafe(root, safeguards, changes)
      const turn =
        review.turn ??
        insertTurn(db, conversationId, root === findConversation(db, conversationId)?.root ? undefined : root)
      const onRecovery = (text: Phrase): void =>
        listeners.tell(conversationId, { type: 'notice', level: 'warning', text })
      await closeAfter(review, pendingCommit(db, turn, outcome), () =>
        commit(storage, changes, {
          turn,
          encoding,
          holder: 'a review',
          restores: kind === 'applied',
          onRecovery,
        }).catch((error: unknown) => {
          throw new UserError('review.cannotCommit', { cause: reasonOf(error) })
        }),
      )
    } else remove(review)
    if (kind === 'proposed' || report !== '') listeners.tell(conversationId, feedbackOn(review, outcome))
  }

  /** Gives the outcome to the turn that waits for it, which says later whether the commit has been written. */
  function handOver(review: ReviewState, outcome: ReviewOutcome): void {
    const { id, turn } = review
    if (outcome.changes.length === 0) remove(review)
    else {
      if (turn !== undefined) save({ ...review, pending: pendingCommit(db, turn, outcome) })
      handedOver.add(id)
    }
    answer(review, {
      ...outcome,
      close: () => void (handedOver.delete(id) && release(review)),
      reopen: () => void (handedOver.delete(id) && restore(review)),
    })
  }

  /** Without `rest`, nothing is applied. */
  async function applyDraft(context: ReviewContext, id: string, outcome: ReviewOutcome, rest?: Choice): Promise<void> {
    const { review } = context
    const { changes, report } = outcome
    const turn = insertTurn(db, review.conversationId)
    const draftChanges = rest ? (review.draftChanges ?? []) : []
    const baseVersion = rest && review.baseVersion
    const leftOut = rest && (await leftOutOf(context, changes, rest))
    await closeAfter(review, pendingCommit(db, turn, outcome), () =>
      drafts.apply(id, { changes, draftChanges, baseVersion, leftOut, report, remarks: outcome.remarks, turn }),
    )
    listeners.rewound(review.conversationId)
    if (hasRemarks(review)) listeners.goOn(review.conversationId)
  }

  async function conclude(context: ReviewContext, outcome: ReviewOutcome, rest?: Choice): Promise<void> {
    if (waiting.has(context.review.id)) handOver(context.review, outcome)
    else if (context.review.draft) await applyDraft(context, context.review.draft.id, outcome, rest)
    else await commitWithoutTurn(context, outcome)
  }

  async function applyUndo(plan: UndoPlan, changes?: ChangeSet): Promise<undefined> {
    listeners.rewound(plan.conversationId, (await undo.apply(plan, changes)).rewound)
  }

  function finishUndo(review: ReviewState, preview: UndoPreview, outcome: ReviewOutcome): Promise<void> {
    // The journal marks an undo as such, so its changes need not be stored to recognise it.
    const pending = pendingCommit(db, preview.turns[0]?.id ?? 0, { ...outcome, changes: [], report: '' })
    const plan = { ...review, undo: preview, safeguards: review.safeguards ?? NO_SAFEGUARDS }
    return closeAfter(review, pending, () => applyUndo(plan, outcome.changes))
  }

  return {
    recover,
    awaitOutcome,
    answer,
    conclude,
    applyUndo,
    finishUndo,
    isAwaited: (id: string): boolean => waiting.has(id),
    isHandedOver: (id: string): boolean => handedOver.has(id),
  }
}
