// Reviews that are decided hunk by hunk. Each is stored after every step, so none depends on the turn that made it.
import type { ReviewAction } from '@shared/channels/review'
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import { messageOf, UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Choice, Review, ReviewText } from '@shared/review'
import type { ChangeSet } from '../api/files'
import type { ReviewRequest } from '../runtime/consent'
import { truncate } from '../runtime/result'
import { createTurn, updateConversation } from '../store/conversations'
import { deleteReview, readReviews, writeReview } from '../store/reviews'
import { describeChanges } from '../workspace/describe'
import {
  conflictsOf,
  createDraft,
  reviewOf,
  writingChoice,
  type Draft,
  type DraftFile,
} from '../workspace/review/draft'
import { catchUp, choose, comment, edit, openFile, textOf, type Reviewing } from '../workspace/review/file'
import { netChanges } from '../workspace/review/net'
import { outcomeOf, type ReviewOutcome } from '../workspace/review/outcome'
import type { Storage } from '../workspace/storage'
import { documentOf } from '../workspace/text/codec'
import { merge } from '../workspace/text/merge'
import { commit } from '../workspace/write/commit'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import { settingsFor } from './settings'
import type { Undo, UndoPlan } from './undo'

export interface ReviewListeners {
  changed(conversationId: string): void
  /** Passes on what the user did in a review that no turn waited for. */
  tell(conversationId: string, feedback: EntryBody): void
  /** An undo or a redo has landed. With it, a message may have been taken back. */
  rewound(conversationId: string, message?: Message): void
}

const REMEMBERED_VERSIONS = 8

const isUntouched = (draft: Draft): boolean =>
  draft.note === '' && reviewOf(draft, false).files.every(({ choice, comments }) => !choice && comments.length === 0)

function assertResolved({ undo, files }: Draft): void {
  const isOpen = ({ hunks, choice }: DraftFile): boolean =>
    hunks?.length ? hunks.some((hunk) => !hunk.choice) : !choice
  const open = files.find((file) => undo?.conflicts.includes(file.diff.path) && isOpen(file))
  if (open) throw new UserError('undo.unresolved', { path: open.diff.path })
}

export type Reviews = ReturnType<typeof createReviews>

export function createReviews(storage: Storage, undo: Undo, listeners: ReviewListeners) {
  const { db, blobs } = storage
  const drafts = new Map<string, Draft>()
  const loaded = new Set<string>()
  const waiting = new Map<string, (outcome: ReviewOutcome) => void>()
  /** The right-hand side as the window has it, by the version that it goes by. */
  const shown = new WeakMap<DraftFile, Map<number, string>>()
  let queue: Promise<unknown> = Promise.resolve()

  function draftsOf(conversationId: string): Draft[] {
    if (!loaded.has(conversationId)) {
      for (const draft of readReviews(db, conversationId).map((body) => JSON.parse(body) as Draft))
        drafts.set(draft.id, draft)
      loaded.add(conversationId)
    }
    return [...drafts.values()].filter((draft) => draft.conversationId === conversationId)
  }

  function save(draft: Draft): void {
    draftsOf(draft.conversationId)
    drafts.set(draft.id, draft)
    writeReview(db, draft.id, draft.conversationId, JSON.stringify(draft))
    listeners.changed(draft.conversationId)
  }

  function remove({ id, conversationId }: Draft): void {
    drafts.delete(id)
    deleteReview(db, id)
    listeners.changed(conversationId)
  }

  /** One at a time, so that requests and saves take effect in their order. */
  function inOrder<T>(id: string, work: (reviewing: Reviewing) => Promise<T> | T): Promise<T> {
    const done = queue.then(() => {
      const draft = drafts.get(id)
      if (!draft) throw new UserError('review.closed')
      return work({ blobs, draft, encoding: settingsFor(storage, draft.root).settings.encoding })
    })
    queue = done.catch(() => undefined)
    return done
  }

  function fileIn({ files }: Draft, path: string): DraftFile {
    const file = files.find(({ diff }) => diff.path === path)
    if (!file) throw new UserError('review.closed')
    return file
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

  function remember(file: DraftFile, version: number, text: string): void {
    const others = [...(shown.get(file) ?? [])].filter(([other]) => other !== version)
    shown.set(file, new Map([...others.slice(-REMEMBERED_VERSIONS), [version, text]]))
  }

  /** Returns the version that the window's text now stands for. */
  async function takeEdit(
    reviewing: Reviewing,
    file: DraftFile,
    { version, text }: { version: number; text: string },
  ): Promise<number> {
    const current = (await textOf(reviewing, file))?.modified ?? ''
    const typedOn = version === file.version ? current : shown.get(file)?.get(version)
    // If these differ, a save has come between that the window does not show yet.
    const merged =
      typedOn === current
        ? text
        : typedOn === undefined
          ? undefined
          : merge(typedOn, text, documentOf(Buffer.from(current), 'utf-8'))?.text
    if (merged === undefined) throw new UserError('review.editCollides', { path: file.diff.path })
    await edit(reviewing, file, merged)
    remember(file, version, text)
    if (typedOn !== current) return version
    remember(file, file.version, text)
    return file.version
  }

  async function commitAlone({ draft, encoding }: Reviewing, { changes, report }: ReviewOutcome): Promise<void> {
    const { conversationId, kind } = draft
    const turn = draft.turn ?? createTurn(db, conversationId)
    const onRecovery = (text: Phrase): void =>
      listeners.tell(conversationId, { type: 'notice', level: 'warning', text })
    await commit(storage, changes, { turn, encoding, holder: 'a review', onRecovery }).catch((error: unknown) => {
      throw new UserError('review.cannotCommit', { cause: messageOf(error).split('. ')[0] ?? '' })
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
    list: (conversationId: string): Review[] =>
      draftsOf(conversationId).map((draft) => reviewOf(draft, waiting.has(draft.id))),
    /** The real paths that the conversation's reviews are about. */
    paths: (conversationId: string): string[] =>
      draftsOf(conversationId).flatMap(({ files }) => files.flatMap(({ paths }) => paths)),

    /** Rejects when `signal` aborts, and the review stays open. */
    propose(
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
      signal.addEventListener('abort', letGo)
      waiting.set(draft.id, resolve)
      save(draft)
      return promise.finally(() => signal.removeEventListener('abort', letGo))
    },

    /** Gives no id if there is no file to show: the plan is then carried out at once. */
    async openUndo(plan: UndoPlan): Promise<string | undefined> {
      const { conversationId, root, changes } = plan
      for (const earlier of draftsOf(conversationId)) if (earlier.undo) remove(earlier)
      if (changes.length === 0) return applyUndo(plan)
      const { encoding } = settingsFor(storage, root).settings
      const files = await describeChanges({ root, blobs, encoding }, changes)
      const draft = createDraft({ ...plan, kind: 'proposed', reasons: [], offersAuto: false }, files)
      save(draft)
      return draft.id
    },

    async openApplied(conversation: Conversation, turn?: number): Promise<string> {
      const { id: conversationId, root } = conversation
      const undone = undo.undoneTurns(conversation)
      const { encoding } = settingsFor(storage, root).settings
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
        const text = await textOf(reviewing, file)
        if (text) remember(file, text.version, text.modified)
        return text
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
        waiting.delete(id)
        remove(draft)
        answer?.({ ...outcome, reopen: () => save(draft) })
      }),

    discard: (id: string): Promise<void> => inOrder(id, ({ draft }) => void (waiting.has(id) || remove(draft))),
  }
}
