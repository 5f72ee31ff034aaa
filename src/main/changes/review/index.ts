// Reviews that are decided hunk by hunk. Each is stored after every step, so none depends on the turn that made it.
import pLimit from 'p-limit'
import type { ReviewAction } from '@shared/channels/review'
import type { Conversation } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import type { Choice, Review, ReviewText } from '@shared/review'
import type { FileDiff } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import { findConversation, updateConversation } from '../../store/conversations'
import { describeChanges } from '../describe'
import type { Drafts } from '../draft'
import { withEarlierWork } from './draft'
import { createEndings, type FinishedReview, type ReviewListeners } from './endings'
import { assertDecided, chooseDoubtful, chosenOutcome, declinedOutcome, openForTally } from './outcome'
import {
  collapseGitFolders,
  conflictsOf,
  createReviewState,
  fileIn,
  isUntouched,
  NO_SAFEGUARDS,
  summarizeReview,
  writingChoice,
  type ReviewFileState,
  type ReviewState,
} from './state'
import { rebaseFile, choose, comment, openFile, showText, applyTypedEdit, type ReviewContext } from './file'
import { continueFrom } from './follow'
import { changesRequested, hasRemarks, remarksFeedback } from './remarks'
import { createOpenReviews } from './open-reviews'
import type { Storage } from '../../workspace/storage'
import { everyFiles, withProgress, type OnProgress } from '../../workspace/write/progress'
import { settingsFor } from '../../workspace/grants'
import type { Undo, UndoPlan } from '../undo'

/** Fewer files than this take no time worth a line. */
const FILES_PER_REPORT = 200

const isStale = (error: unknown): boolean =>
  error instanceof UserError && typeof error.phrase !== 'string' && error.phrase.key === 'draft.stale'

export interface ReviewRequest {
  /** The folder that the turn works in. */
  root: string
  turn: number
  /** The sub-agent that proposes it. */
  from?: string
  calls?: ReviewState['calls']
  changes: ChangeSet
  files: FileDiff[]
  reasons: Phrase[]
  /** Accepting edits inside the project would have spared this review. */
  offersAuto: boolean
}

export type { FinishedReview }

export type Reviews = ReturnType<typeof createReviews>

export function createReviews(storage: Storage, undo: Undo, drafts: Drafts, listeners: ReviewListeners) {
  const { db, blobs, editors } = storage
  const encodingIn = (conversationId: string): string =>
    settingsFor(storage, findConversation(db, conversationId)?.root).settings.encoding
  const contextOf = (review: ReviewState): ReviewContext => ({
    blobs,
    editors,
    review,
    encoding: encodingIn(review.conversationId),
  })
  const open = createOpenReviews(db, listeners.changed)
  const { find, save, remove } = open
  const endings = createEndings(storage, open, undo, drafts, listeners)
  const queue = pLimit(1)

  /** Runs the work on reviews one piece at a time, so that requests and saves take effect in their order. */
  function inOrder<T>(id: string, work: (context: ReviewContext) => Promise<T> | T): Promise<T> {
    return queue(() => {
      const review = find(id)
      if (!review || endings.isHandedOver(id)) throw new UserError('review.closed')
      return work(contextOf(review))
    })
  }

  const counting = <T>(conversationId: string, work: (count: OnProgress) => Promise<T>): Promise<T> =>
    withProgress(
      'checking',
      everyFiles(FILES_PER_REPORT),
      (progress) => listeners.progress?.(conversationId, progress),
      work,
    )

  function openReviewsOf(conversationId: string): ReviewState[] {
    endings.recover(conversationId)
    return open.reviewsOf(conversationId).filter(({ id }) => !endings.isHandedOver(id))
  }

  /** Moves the files' changes onto what the disk holds now. Returns whether that revealed a new conflict. */
  async function rebaseFiles(context: ReviewContext, files: ReviewFileState[]): Promise<boolean> {
    const { review } = context
    const watched = files.filter(({ unwatched }) => !unwatched)
    const expected = new Map(review.changes.map(({ path, before }) => [path, before]))
    const conflictCountOf = (file: ReviewFileState): number => conflictsOf(file).length + Number(file.blocked === true)
    let changed = false
    let conflicted = false
    await counting(review.conversationId, async (count) => {
      for (const [index, file] of watched.entries()) {
        await count(index, watched.length)
        const conflictCount = conflictCountOf(file)
        if (await rebaseFile(context, file, (path) => expected.get(path))) changed = true
        if (conflictCountOf(file) > conflictCount) conflicted = true
      }
    })
    if (changed) save(review)
    return conflicted
  }

  /** Builds the review of an undo, a revert or a draft. */
  async function describeReview(
    about: Omit<ReviewState, 'id' | 'note' | 'files' | 'reasons' | 'offersAuto'>,
  ): Promise<ReviewState> {
    const { conversationId, root, changes } = about
    const { shown, gitFolders } = collapseGitFolders(root, changes)
    const stage = { root, blobs, encoding: encodingIn(conversationId) }
    const files = await counting(conversationId, (count) => describeChanges(stage, shown, count))
    return createReviewState({ ...about, reasons: [], offersAuto: false }, files, gitFolders)
  }

  async function describeApplied(conversation: Conversation, turn?: number): Promise<ReviewState> {
    const { root, changes, safeguards } = await undo.planRevert(conversation, turn)
    const followsTurns = turn === undefined
    return describeReview({ kind: 'applied', conversationId: conversation.id, root, changes, safeguards, followsTurns })
  }

  /** Stores the review, or else takes up an open one of the same changes. Gives the id. */
  async function keepApplied(review: ReviewState): Promise<string> {
    const { conversationId, followsTurns } = review
    const subjectOf = (one: ReviewState): string => JSON.stringify([one.changes, one.safeguards ?? NO_SAFEGUARDS])
    const earlier = openReviewsOf(conversationId).filter(({ kind }) => kind === 'applied')
    const following = followsTurns ? earlier.find((other) => other.followsTurns) : undefined
    const same = (following ? [following] : earlier).find((other) => subjectOf(other) === subjectOf(review))
    const kept = same ? Object.assign(same, { followsTurns }) : review
    if (following && !same) {
      await continueFrom(contextOf(review), following)
      if (!isUntouched(review)) await openForTally(contextOf(review))
    }
    for (const other of earlier) if (other.id !== kept.id && isUntouched(other)) remove(other)
    save(kept)
    await rebaseFiles(contextOf(kept), kept.files)
    return kept.id
  }

  /** Opens the draft's net change, or brings its open review up to date. Gives no id if the folder needs no change. */
  async function openDraft(id: string): Promise<string | undefined> {
    const plan = await drafts.plan(id)
    if (plan.changes.length === 0 && plan.draftChanges.length > 0) await drafts.apply(id, plan)
    const fresh = await describeReview({ ...plan, kind: 'proposed' })
    return queue(async () => {
      const earlier = openReviewsOf(plan.conversationId).find(({ draft }) => draft)
      if (plan.changes.length === 0) return void (earlier && remove(earlier))
      const review = earlier ? withEarlierWork(fresh, earlier) : fresh
      const context = contextOf(review)
      if (!isUntouched(review)) await openForTally(context)
      save(review)
      await rebaseFiles(context, review.files)
      return review.id
    })
  }

  return {
    forget: open.forget,

    list: (conversationId: string): Review[] =>
      openReviewsOf(conversationId).map((review) => summarizeReview(review, endings.isAwaited(review.id))),
    /** The real paths in which a save matters to the conversation's reviews. */
    paths: (conversationId: string): string[] =>
      openReviewsOf(conversationId).flatMap(({ files }) =>
        files.flatMap(({ paths, unwatched }) => (unwatched ? [] : paths)),
      ),

    /** Rejects when `signal` aborts, and the review stays open. */
    async propose(
      { id: conversationId }: Conversation,
      { files, ...request }: ReviewRequest,
      signal: AbortSignal,
    ): Promise<FinishedReview> {
      signal.throwIfAborted()
      endings.recover(conversationId)
      const review = createReviewState({ ...request, kind: 'proposed', conversationId }, structuredClone(files))
      return endings.awaitOutcome(review, signal)
    },

    /** Gives no id with `atOnce`, or if there is no file to show: the plan is then carried out without a preview. */
    async openUndo(plan: UndoPlan, { atOnce = false } = {}): Promise<string | undefined> {
      const review = !atOnce && plan.changes.length > 0 && (await describeReview({ ...plan, kind: 'proposed' }))
      for (const earlier of openReviewsOf(plan.conversationId)) if (earlier.undo) remove(earlier)
      if (!review) return endings.applyUndo(plan)
      save(review)
      return review.id
    },

    openDraft,

    async openApplied(conversation: Conversation, turn?: number): Promise<string> {
      const review = await describeApplied(conversation, turn)
      return queue(() => keepApplied(review))
    },

    /** Brings the review of all the conversation's changes up to date, if it is open. */
    async followTurns(conversation: Conversation): Promise<void> {
      const following = () => openReviewsOf(conversation.id).find(({ followsTurns }) => followsTurns)
      if (!following()) return
      // It fails once no change is left to show.
      const review = await describeApplied(conversation).catch(() => undefined)
      await queue(async () => {
        const earlier = following()
        if (earlier && review) await keepApplied(review)
        else if (earlier && isUntouched(earlier)) remove(earlier)
      })
    },

    text: (id: string, path: string): Promise<ReviewText | undefined> =>
      inOrder(id, async (context) => {
        const file = fileIn(context.review, path)
        await rebaseFiles(context, [file])
        return showText(context, file)
      }),

    act: (id: string, action: ReviewAction): Promise<{ version?: number }> =>
      inOrder(id, async (context) => {
        const { review } = context
        let version: number | undefined
        if (action.type === 'note') review.note = action.text
        else if (action.type === 'chooseDoubtful') chooseDoubtful(review, action.choice)
        else {
          const file = fileIn(review, action.path)
          if (action.type === 'choose' && action.hunkId !== undefined) await openFile(context, file)
          if (action.type === 'choose') choose(review, file, action.choice, action.hunkId)
          if (action.type === 'comment') await comment(context, file, action.line, action.text)
          version = action.type === 'edit' ? await applyTypedEdit(context, file, action) : file.version
        }
        // An undo's button shows no count.
        if (action.type.startsWith('choose') && !review.undo) await openForTally(context)
        save(review)
        return { version }
      }),

    /** What finishing would write now, if all that is undecided were kept. */
    changesOf: (id: string): Promise<{ root: string; changes: ChangeSet }> =>
      inOrder(id, async (context) => {
        await rebaseFiles(context, context.review.files)
        return { root: context.review.root, changes: (await chosenOutcome(context, 'accepted')).changes }
      }),

    /** Updates the conversation's reviews after the user has saved `path`. */
    async noticeSave(conversationId: string, path: string): Promise<void> {
      for (const { id, files } of openReviewsOf(conversationId)) {
        const saved = files.filter(({ paths }) => paths.includes(path))
        if (saved.length > 0) await inOrder(id, (context) => rebaseFiles(context, saved))
      }
    },

    finish: (id: string, rest: Choice, acceptsEdits = false): Promise<void> =>
      inOrder(id, async (context) => {
        const { review } = context
        const writesRest = rest === writingChoice(review)
        const hasNewConflict = await rebaseFiles(context, review.files)
        if (writesRest) assertDecided(review)
        const outcome = await chosenOutcome(context, rest)
        const writes = writesRest || outcome.changes.length > 0
        if (hasNewConflict && writes) throw new UserError('review.newConflict')
        // Rejecting all of an undo cancels it.
        if (review.undo) return writes ? endings.finishUndo(review, review.undo, outcome) : remove(review)
        if (acceptsEdits && review.offersAuto && rest === 'accepted')
          updateConversation(db, review.conversationId, { acceptsEdits })
        return endings.conclude(context, outcome, rest)
      }).catch(async (error: unknown) => {
        // The user is asked to look again, so the review must show what is left to apply.
        const draft = isStale(error) && find(id)?.draft
        if (draft) await openDraft(draft.id)
        throw error
      }),

    /** Closes the review with nothing written, whatever was chosen. */
    decline: (id: string): Promise<void> =>
      inOrder(id, async (context) => {
        if (context.review.undo) remove(context.review)
        else await endings.conclude(context, await declinedOutcome(context))
      }),

    /** Has the agent go on with the comments and the note. The review keeps its choices and typing. */
    sendRemarks: (id: string): Promise<void> =>
      inOrder(id, ({ review }) => {
        if (review.undo || !hasRemarks(review)) return
        const isAwaited = endings.isAwaited(id)
        const outcome = changesRequested(review)
        if (!isAwaited) listeners.tell(review.conversationId, remarksFeedback(review))
        const rest = { ...review, note: '', files: review.files.map((file) => ({ ...file, comments: [] })) }
        // The agent proposes again, so an earlier proposal is worth keeping only for the user's work in it.
        const hasWork = !isUntouched(rest) || rest.files.some(({ hunks }) => hunks?.some(({ edited }) => edited))
        if (hasWork || review.draft || review.kind === 'applied') save(rest)
        else remove(review)
        if (isAwaited) endings.answer(review, outcome)
        else listeners.goOn(review.conversationId)
      }),

    discard: (id: string): Promise<void> => inOrder(id, ({ review }) => void (endings.isAwaited(id) || remove(review))),
  }
}
