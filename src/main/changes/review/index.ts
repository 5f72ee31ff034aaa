// Reviews that are decided hunk by hunk. Each is stored after every step, so none depends on the turn that made it.
import type { ReviewAction } from '@shared/channels/review'
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import { attempt, UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Choice, Review, ReviewText } from '@shared/review'
import type { Safeguards, UndoProgress } from '@shared/undo'
import type { FileDiff } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import { reasonOf } from '../../api/tool'
import { truncate } from '../../api/limits'
import { insertTurn, findConversation, updateConversation } from '../../store/conversations'
import { describeChanges } from '../describe'
import { assertDecided, chooseDoubtful, chosenOutcome, declinedOutcome, openForTally } from './choices'
import { conflictsOf, createDraft, fileIn, isUntouched, writingChoice, type Draft, type DraftFile } from './state'
import { catchUp, choose, comment, openFile, type Reviewing } from './file'
import { collapseGitFolders } from './git-folders'
import type { ReviewOutcome } from './outcome'
import { hasLanded, pendingCommit, type PendingCommit } from './pending-commit'
import { reviewOf } from './summary'
import { showText, takeEdit } from './typing'
import type { Storage } from '../../workspace/storage'
import { commit } from '../../workspace/write/commit'
import { createDrafts } from './open-reviews'
import { conversationOf } from '../../workspace/projects'
import { withProgress, type CountFiles } from './progress'
import { settingsFor } from '../../workspace/grants'
import type { Undo, UndoPlan } from '../undo'

const NO_SAFEGUARDS: Safeguards = { doubtful: [], units: [], dependencies: [], staying: [] }

export interface FinishedReview extends ReviewOutcome {
  /** Drops the stored review. It is kept until its commit has landed, so that a crash loses nothing typed into it. */
  close?: () => void
}

export interface ReviewRequest {
  turn: number
  /** The sub-agent that proposes it. */
  from?: string
  changes: ChangeSet
  files: FileDiff[]
  reasons: Phrase[]
  /** Accepting edits inside the project would have spared this review. */
  offersAuto: boolean
}

export interface ReviewListeners {
  changed(conversationId: string): void
  /** Passes on what the user did in a review that no turn waited for. */
  tell(conversationId: string, feedback: EntryBody): void
  /** An undo or a redo has landed. With it, a message may have been taken back. */
  rewound(conversationId: string, message?: Message): void
  /** Hears of slow work on the files of a review, and with no progress that it is over. */
  progress?(conversationId: string, progress?: UndoProgress): void
}

function feedbackOn({ kind, files }: Draft, report: string): EntryBody {
  const paths = files
    .slice(0, 50)
    .map(({ diff }) => diff.path)
    .join(', ')
  const opening =
    kind === 'applied'
      ? 'The user has gone over changes that you made earlier.'
      : `The user has finished the interrupted review of your change to ${paths}. Whatever is not named here was written as you proposed it.`
  return { type: 'feedback', title: phrase(`review.feedback.${kind}`), text: truncate(`${opening}\n${report}`.trim()) }
}

export type Reviews = ReturnType<typeof createReviews>

export function createReviews(storage: Storage, undo: Undo, listeners: ReviewListeners) {
  const { db, blobs } = storage
  const encodingIn = (root: string): string => settingsFor(storage, root).settings.encoding
  const { draftsOf, find, save, remove, release, restore, forget } = createDrafts(db, listeners.changed)
  const waiting = new Map<string, (outcome: FinishedReview) => void>()
  /** Finished reviews that their turns have yet to commit. They are stored, but no longer open. */
  const handedOver = new Set<string>()
  const recovered = new Set<string>()
  let queue: Promise<unknown> = Promise.resolve()

  /** One at a time, so that requests and saves take effect in their order. */
  function inOrder<T>(id: string, work: (reviewing: Reviewing) => Promise<T> | T): Promise<T> {
    const done = queue.then(() => {
      const draft = find(id)
      if (!draft || handedOver.has(id)) throw new UserError('review.closed')
      return work({ blobs, draft, encoding: encodingIn(draft.root) })
    })
    queue = done.catch(() => undefined)
    return done
  }

  const counting = <T>(conversationId: string, work: (count: CountFiles) => Promise<T>): Promise<T> =>
    withProgress((progress) => listeners.progress?.(conversationId, progress), work)

  function isCarriedOut({ conversationId, undo: preview, pending }: Draft): boolean {
    if (!pending) return false
    if (!preview) return hasLanded(db, pending)
    const stored = findConversation(db, conversationId)
    const isUndone = stored && undo.undoneTurns(conversationOf(stored)).includes(pending.turn)
    return isUndone === (preview.direction === 'undo')
  }

  /** A review that a crash left behind after its commit had landed is closed before anyone sees it. */
  function recover(conversationId: string): void {
    if (recovered.has(conversationId)) return
    const interrupted = draftsOf(conversationId).filter(({ pending }) => pending)
    const landed = interrupted.filter(isCarriedOut)
    recovered.add(conversationId)
    for (const draft of landed) {
      release(draft)
      // Telling fails while another process runs the conversation, which must not keep the window from showing it.
      if (!draft.undo) attempt(() => listeners.tell(conversationId, feedbackOn(draft, draft.pending?.report ?? '')))
    }
    for (const draft of interrupted) if (!landed.includes(draft)) restore(draft)
  }

  function openDrafts(conversationId: string): Draft[] {
    recover(conversationId)
    return draftsOf(conversationId).filter(({ id }) => !handedOver.has(id))
  }

  /** Returns whether that brought a conflict to light. */
  async function catchUpAll(reviewing: Reviewing, files: DraftFile[]): Promise<boolean> {
    const { draft } = reviewing
    const watched = files.filter(({ unwatched }) => !unwatched)
    const expected = new Map(draft.changes.map(({ path, before }) => [path, before]))
    const troubleOf = (file: DraftFile): number => conflictsOf(file).length + Number(file.blocked === true)
    let changed = false
    let conflicted = false
    await counting(draft.conversationId, async (count) => {
      for (const [index, file] of watched.entries()) {
        await count(index, watched.length)
        const trouble = troubleOf(file)
        if (await catchUp(reviewing, file, (path) => expected.get(path))) changed = true
        if (troubleOf(file) > trouble) conflicted = true
      }
    })
    if (changed) save(draft)
    return conflicted
  }

  /** The review of an undo or a revert. */
  async function describeDraft(about: Omit<Draft, 'id' | 'note' | 'files' | 'reasons' | 'offersAuto'>): Promise<Draft> {
    const { conversationId, root, changes } = about
    const { shown, gitFolders } = collapseGitFolders(root, changes)
    const stage = { root, blobs, encoding: encodingIn(root) }
    const files = await counting(conversationId, (count) => describeChanges(stage, shown, count))
    return createDraft({ ...about, reasons: [], offersAuto: false }, files, gitFolders)
  }

  /** Keeps the review stored until `write` is through, and open if that fails. */
  async function closeAfter(draft: Draft, pending: PendingCommit, write: () => Promise<unknown>): Promise<void> {
    save({ ...draft, pending })
    try {
      await write()
    } catch (error) {
      restore(draft)
      throw error
    }
    release(draft)
  }

  async function commitAlone({ draft, encoding }: Reviewing, outcome: ReviewOutcome): Promise<void> {
    const { conversationId, kind, root, safeguards = NO_SAFEGUARDS } = draft
    const { changes, report } = outcome
    if (changes.length > 0) {
      if (kind === 'applied') await undo.assertSafe(root, safeguards, changes)
      const turn = draft.turn ?? insertTurn(db, conversationId)
      const onRecovery = (text: Phrase): void =>
        listeners.tell(conversationId, { type: 'notice', level: 'warning', text })
      await closeAfter(draft, pendingCommit(db, turn, outcome), () =>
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
    } else remove(draft)
    if (kind === 'proposed' || report !== '') listeners.tell(conversationId, feedbackOn(draft, report))
  }

  /** Gives the outcome to the turn that waits for it, which says later whether the commit has landed. */
  function handOver(draft: Draft, outcome: ReviewOutcome, answer: (outcome: FinishedReview) => void): void {
    const { id, conversationId, turn } = draft
    if (outcome.changes.length === 0) remove(draft)
    else {
      if (turn !== undefined) save({ ...draft, pending: pendingCommit(db, turn, outcome) })
      handedOver.add(id)
    }
    waiting.delete(id)
    listeners.changed(conversationId)
    answer({
      ...outcome,
      close: () => void (handedOver.delete(id) && release(draft)),
      reopen: () => void (handedOver.delete(id) && restore(draft)),
    })
  }

  async function conclude(reviewing: Reviewing, outcome: ReviewOutcome): Promise<void> {
    const answer = waiting.get(reviewing.draft.id)
    if (answer) handOver(reviewing.draft, outcome, answer)
    else await commitAlone(reviewing, outcome)
  }

  async function applyUndo(plan: UndoPlan, changes?: ChangeSet): Promise<undefined> {
    listeners.rewound(plan.conversationId, (await undo.apply(plan, changes)).rewound)
  }

  return {
    forget,

    list: (conversationId: string): Review[] =>
      openDrafts(conversationId).map((draft) => reviewOf(draft, waiting.has(draft.id))),
    /** The real paths in which a save matters to the conversation's reviews. */
    paths: (conversationId: string): string[] =>
      openDrafts(conversationId).flatMap(({ files }) =>
        files.flatMap(({ paths, unwatched }) => (unwatched ? [] : paths)),
      ),

    /** Rejects when `signal` aborts, and the review stays open. */
    async propose(
      { id: conversationId, root }: Conversation,
      { files, ...request }: ReviewRequest,
      signal: AbortSignal,
    ): Promise<FinishedReview> {
      signal.throwIfAborted()
      recover(conversationId)
      const draft = createDraft({ ...request, kind: 'proposed', conversationId, root }, structuredClone(files))
      const { promise, resolve, reject } = Promise.withResolvers<FinishedReview>()
      function letGo(): void {
        if (waiting.delete(draft.id)) listeners.changed(conversationId)
        reject(signal.reason)
      }
      waiting.set(draft.id, resolve)
      signal.addEventListener('abort', letGo)
      try {
        save(draft)
        return await promise
      } finally {
        signal.removeEventListener('abort', letGo)
        waiting.delete(draft.id)
      }
    },

    /** Gives no id if there is no file to show: the plan is then carried out at once. */
    async openUndo(plan: UndoPlan): Promise<string | undefined> {
      const draft = plan.changes.length > 0 && (await describeDraft({ ...plan, kind: 'proposed' }))
      for (const earlier of openDrafts(plan.conversationId)) if (earlier.undo) remove(earlier)
      if (!draft) return applyUndo(plan)
      save(draft)
      return draft.id
    },

    async openApplied(conversation: Conversation, turn?: number): Promise<string> {
      const { id: conversationId, root } = conversation
      const { changes, safeguards } = await undo.planRevert(conversation, turn)
      const draft = await describeDraft({ kind: 'applied', conversationId, root, changes, safeguards })
      const earlier = openDrafts(conversationId).filter(({ kind }) => kind === 'applied')
      const subjectOf = (one: Draft): string => JSON.stringify([one.changes, one.safeguards ?? NO_SAFEGUARDS])
      const same = earlier.find((other) => subjectOf(other) === subjectOf(draft))
      for (const other of earlier) if (other !== same && isUntouched(other)) remove(other)
      if (!same) save(draft)
      const { id } = same ?? draft
      await inOrder(id, (reviewing) => catchUpAll(reviewing, reviewing.draft.files))
      return id
    },

    text: (id: string, path: string): Promise<ReviewText | undefined> =>
      inOrder(id, async (reviewing) => {
        const file = fileIn(reviewing.draft, path)
        await catchUpAll(reviewing, [file])
        return showText(reviewing, file)
      }),

    act: (id: string, action: ReviewAction): Promise<{ version?: number }> =>
      inOrder(id, async (reviewing) => {
        const { draft } = reviewing
        let version: number | undefined
        if (action.type === 'note') draft.note = action.text
        else if (action.type === 'chooseDoubtful') chooseDoubtful(draft, action.choice)
        else {
          const file = fileIn(draft, action.path)
          if (action.type === 'choose' && action.hunkId !== undefined) await openFile(reviewing, file)
          if (action.type === 'choose') choose(draft, file, action.choice, action.hunkId)
          if (action.type === 'comment') await comment(reviewing, file, action.line, action.text)
          version = action.type === 'edit' ? await takeEdit(reviewing, file, action) : file.version
        }
        // An undo's button shows no count.
        if (action.type.startsWith('choose') && !draft.undo) await openForTally(reviewing)
        save(draft)
        return { version }
      }),

    /** The user has saved `path`. */
    async noticeSave(conversationId: string, path: string): Promise<void> {
      for (const { id, files } of openDrafts(conversationId)) {
        const saved = files.filter(({ paths }) => paths.includes(path))
        if (saved.length > 0) await inOrder(id, (reviewing) => catchUpAll(reviewing, saved))
      }
    },

    finish: (id: string, rest: Choice, acceptsEdits = false): Promise<void> =>
      inOrder(id, async (reviewing) => {
        const { draft } = reviewing
        const writesRest = rest === writingChoice(draft)
        const hasNewConflict = await catchUpAll(reviewing, draft.files)
        if (writesRest) assertDecided(draft)
        const outcome = await chosenOutcome(reviewing, rest)
        const writes = writesRest || outcome.changes.length > 0
        if (hasNewConflict && writes) throw new UserError('review.newConflict')
        if (!draft.undo) {
          if (acceptsEdits && draft.offersAuto && rest === 'accepted')
            updateConversation(db, draft.conversationId, { acceptsEdits })
          return conclude(reviewing, outcome)
        }
        // Rejecting all of an undo cancels it.
        if (!writes) return remove(draft)
        // The journal marks an undo as such, so its changes need not be stored to recognise it.
        const pending = pendingCommit(db, draft.undo.turns[0]?.id ?? 0, { ...outcome, changes: [], report: '' })
        const plan = { ...draft, undo: draft.undo, safeguards: draft.safeguards ?? NO_SAFEGUARDS }
        await closeAfter(draft, pending, () => applyUndo(plan, outcome.changes))
      }),

    /** Closes the review with nothing written, whatever was chosen. */
    decline: (id: string): Promise<void> =>
      inOrder(id, async (reviewing) => {
        if (reviewing.draft.undo) remove(reviewing.draft)
        else await conclude(reviewing, await declinedOutcome(reviewing))
      }),

    discard: (id: string): Promise<void> => inOrder(id, ({ draft }) => void (waiting.has(id) || remove(draft))),
  }
}
