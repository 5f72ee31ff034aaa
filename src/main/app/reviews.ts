// Reviews that are decided hunk by hunk. Each is stored after every step, so none depends on the turn that made it.
import type { ReviewAction } from '@shared/channels/review'
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Choice, Review, ReviewText } from '@shared/review'
import type { ChangeSet } from '../api/files'
import type { ReviewRequest } from '../runtime/consent'
import { truncate } from '../runtime/result'
import { createTurn, updateConversation } from '../store/conversations'
import { firstSentenceOf } from '../workspace/first-sentence'
import { describeChanges } from '../workspace/describe'
import {
  assertResolved,
  conflictsOf,
  createDraft,
  fileIn,
  isUntouched,
  reviewOf,
  writingChoice,
  type DraftFile,
} from '../workspace/review/draft'
import { catchUp, choose, comment, openFile, type Reviewing } from '../workspace/review/file'
import { netChanges } from '../workspace/review/net'
import { outcomeOf, type ReviewOutcome } from '../workspace/review/outcome'
import { showText, takeEdit } from '../workspace/review/typing'
import type { Storage } from '../workspace/storage'
import { commit } from '../workspace/write/commit'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import { createDrafts } from './drafts'
import { settingsFor } from './settings'
import type { Undo, UndoPlan } from './undo'

export interface ReviewListeners {
  changed(conversationId: string): void
  /** Passes on what the user did in a review that no turn waited for. */
  tell(conversationId: string, feedback: EntryBody): void
  /** An undo or a redo has landed. With it, a message may have been taken back. */
  rewound(conversationId: string, message?: Message): void
}

export type Reviews = ReturnType<typeof createReviews>

export function createReviews(storage: Storage, undo: Undo, listeners: ReviewListeners) {
  const { db, blobs } = storage
  const encodingIn = (root: string): string => settingsFor(storage, root).settings.encoding
  const { draftsOf, find, save, remove, forget } = createDrafts(db, listeners.changed)
  const waiting = new Map<string, (outcome: ReviewOutcome) => void>()
  let queue: Promise<unknown> = Promise.resolve()

  /** One at a time, so that requests and saves take effect in their order. */
  function inOrder<T>(id: string, work: (reviewing: Reviewing) => Promise<T> | T): Promise<T> {
    const done = queue.then(() => {
      const draft = find(id)
      if (!draft) throw new UserError('review.closed')
      return work({ blobs, draft, encoding: encodingIn(draft.root) })
    })
    queue = done.catch(() => undefined)
    return done
  }

  /** Returns whether that brought a conflict to light. */
  async function catchUpAll(reviewing: Reviewing, files: DraftFile[]): Promise<boolean> {
    const expected = new Map(reviewing.draft.changes.map(({ path, before }) => [path, before]))
    const troubleOf = (file: DraftFile): number => conflictsOf(file).length + Number(file.blocked === true)
    let [changed, conflicted] = [false, false]
    for (const file of files) {
      const trouble = troubleOf(file)
      if (await catchUp(reviewing, file, (path) => expected.get(path))) changed = true
      if (troubleOf(file) > trouble) conflicted = true
    }
    if (changed) save(reviewing.draft)
    return conflicted
  }

  async function commitAlone({ draft, encoding }: Reviewing, { changes, report }: ReviewOutcome): Promise<void> {
    const { conversationId, kind } = draft
    const turn = draft.turn ?? createTurn(db, conversationId)
    const onRecovery = (text: Phrase): void =>
      listeners.tell(conversationId, { type: 'notice', level: 'warning', text })
    await commit(storage, changes, { turn, encoding, holder: 'a review', onRecovery }).catch((error: unknown) => {
      throw new UserError('review.cannotCommit', { cause: firstSentenceOf(error) })
    })
    if (kind === 'applied' && report === '') return
    const paths = draft.files
      .map(({ diff }) => diff.path)
      .slice(0, 50)
      .join(', ')
    const opening =
      kind === 'applied'
        ? 'The user has gone over changes that you made earlier.'
        : `The user has finished the interrupted review of your change to ${paths}. Whatever is not named here was written as you proposed it.`
    listeners.tell(conversationId, {
      type: 'feedback',
      title: phrase(`review.feedback.${kind}`),
      text: truncate(`${opening}\n${report}`.trim()),
    })
  }

  async function applyUndo(plan: UndoPlan, changes?: ChangeSet): Promise<undefined> {
    listeners.rewound(plan.conversationId, (await undo.apply(plan, changes)).rewound)
  }

  return {
    forget,

    list: (conversationId: string): Review[] =>
      draftsOf(conversationId).map((draft) => reviewOf(draft, waiting.has(draft.id))),
    /** The real paths that the conversation's reviews are about. */
    paths: (conversationId: string): string[] =>
      draftsOf(conversationId).flatMap(({ files }) => files.flatMap(({ paths }) => paths)),

    /** Rejects when `signal` aborts, and the review stays open. */
    async propose(
      { id: conversationId, root }: Conversation,
      { files, ...request }: ReviewRequest,
      signal: AbortSignal,
    ): Promise<ReviewOutcome> {
      signal.throwIfAborted()
      const draft = createDraft({ ...request, kind: 'proposed', conversationId, root }, structuredClone(files))
      const { promise, resolve, reject } = Promise.withResolvers<ReviewOutcome>()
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
      const { conversationId, root, changes } = plan
      for (const earlier of draftsOf(conversationId)) if (earlier.undo) remove(earlier)
      if (changes.length === 0) return applyUndo(plan)
      const files = await describeChanges({ root, blobs, encoding: encodingIn(root) }, changes)
      const draft = createDraft({ ...plan, kind: 'proposed', reasons: [], offersAuto: false }, files)
      save(draft)
      return draft.id
    },

    async openApplied(conversation: Conversation, turn?: number): Promise<string> {
      const { id: conversationId, root } = conversation
      const undone = undo.undoneTurns(conversation)
      const encoding = encodingIn(root)
      const commits = (
        turn === undefined ? changedTurnsOf(db, conversationId).filter((one) => !undone.includes(one)) : [turn]
      ).flatMap((one) => changesOfTurn(db, one))
      const changes = await netChanges(blobs, commits, encoding)
      if (changes.length === 0) throw new UserError('review.nothingChanged')
      const files = await describeChanges({ root, blobs, encoding }, changes)
      const draft = createDraft(
        { kind: 'applied', conversationId, root, changes, reasons: [], offersAuto: false },
        files,
      )
      const earlier = draftsOf(conversationId).filter(({ kind }) => kind === 'applied')
      const same = earlier.find((other) => JSON.stringify(other.changes) === JSON.stringify(draft.changes))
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
        else {
          const file = fileIn(draft, action.path)
          if (action.type === 'choose' && action.hunkId !== undefined) await openFile(reviewing, file)
          if (action.type === 'choose') choose(draft, file, action.choice, action.hunkId)
          if (action.type === 'comment') await comment(reviewing, file, action.line, action.text)
          version = action.type === 'edit' ? await takeEdit(reviewing, file, action) : file.version
        }
        save(draft)
        return { version }
      }),

    /** The user has saved `path`. */
    async noticeSave(conversationId: string, path: string): Promise<void> {
      for (const { id, files } of draftsOf(conversationId)) {
        const saved = files.filter(({ paths }) => paths.includes(path))
        if (saved.length > 0) await inOrder(id, (reviewing) => catchUpAll(reviewing, saved))
      }
    },

    finish: (id: string, rest: Choice, acceptsEdits = false): Promise<void> =>
      inOrder(id, async (reviewing) => {
        const { draft } = reviewing
        if (draft.undo && rest === 'accepted') assertResolved(draft)
        const hasNewConflict = await catchUpAll(reviewing, draft.files)
        const outcome = await outcomeOf(reviewing, rest)
        if (hasNewConflict && (rest === writingChoice(draft) || outcome.changes.length > 0))
          throw new UserError('review.newConflict')
        const answer = waiting.get(id)
        if (draft.undo) {
          // Rejecting all of an undo cancels it.
          if (outcome.changes.length > 0 || rest === 'accepted')
            await applyUndo({ ...draft, undo: draft.undo }, outcome.changes)
        } else if (!answer) await commitAlone(reviewing, outcome)
        if (acceptsEdits && draft.offersAuto && rest === 'accepted')
          updateConversation(db, draft.conversationId, { acceptsEdits })
        remove(draft)
        waiting.delete(id)
        answer?.({ ...outcome, reopen: () => save(draft) })
      }),

    discard: (id: string): Promise<void> => inOrder(id, ({ draft }) => void (waiting.has(id) || remove(draft))),
  }
}
