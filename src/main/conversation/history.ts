// What a front end does with stored conversations between turns.
import type { Conversation, Entry, EntryBody, Message, TurnChange, Usage } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { phrase, say, t } from '@shared/i18n'
import { interruptedResults } from '../agent/loop'
import { truncate } from '../api/limits'
import { changeOfTurn } from '../changes/turn-change'
import { changesSince } from '../changes/undo'
import { createMasker } from '../runtime/masking'
import { ownTools } from '../runtime/own-tools'
import { prepareCall } from '../runtime/prepare'
import {
  createConversation,
  deleteConversation,
  findConversation,
  idleConversation,
  insertTurn,
  isAbandoned,
  setOwner,
  updateConversation,
  type ConversationChange,
} from '../store/conversations'
import type { Database } from '../store/database'
import { handDraftOver } from '../store/drafts'
import { appendEntry, branchBefore, copyEntries, followBranch, readEntries, usageByTurn } from '../store/entries'
import { recordErasure } from '../store/erasure'
import type { Storage } from '../workspace/storage'
import { changedTurnsOf } from '../workspace/write/journal'

const PAGE = 100

export interface History {
  /** The latest entries, or those before one. */
  page(id: string, before?: number): { entries: Entry[]; hasEarlier: boolean }
  find(id: string, query: string): number[]
  /** Oldest first. */
  changedTurns(id: string): number[]
  changeOfTurn(turn: number): Promise<TurnChange>
  usageByTurn(id: string): Record<number, Usage>
  update(id: string, change: ConversationChange): void
  /** Returns the id of a new conversation that holds everything up to and including that entry. */
  fork(id: string, entryId: number): string
  /** These four throw a `UserError` while a turn runs. */
  follow(id: string, entryId: number): void
  /** By default the entry joins the latest turn. */
  append(id: string, body: EntryBody, turn?: number): void
  /** Its draft, which may hold unapplied work, passes to a new and empty conversation. */
  delete(id: string): void
  /** Goes back to just before that message, on a new branch that ends with `feedback`, and returns the message. */
  rewind(id: string, entryId: number, feedback?: EntryBody[]): Message
}

/** Gives a result to each call that a stop or a crash has left without one. */
export const closeOpenCalls = (entries: readonly EntryBody[]): EntryBody[] =>
  interruptedResults(entries, (call) => prepareCall(ownTools, call).title)

/** Ends a turn whose process died, so that the conversation shows what happened. */
export function endAbandonedTurn(db: Database, conversationId: string): void {
  if (!isAbandoned(db, conversationId)) return
  db.write(() => {
    if (!isAbandoned(db, conversationId)) return
    const entries = readEntries(db, conversationId)
    const notice: EntryBody = { type: 'notice', level: 'error', text: phrase('turn.abandoned') }
    for (const body of [...closeOpenCalls(entries), notice])
      appendEntry(db, conversationId, entries.at(-1)?.turn ?? 0, body)
    updateConversation(db, conversationId, { failed: true })
    setOwner(db, conversationId, null)
  })
}

type Feedback = Entry & { type: 'feedback' }

/** From the current branch, as bodies that another branch can take. */
const feedbackWhere = (db: Database, id: string, isWanted: (entry: Feedback) => boolean) =>
  readEntries(db, id).flatMap((entry) =>
    entry.type === 'feedback' && isWanted(entry)
      ? { type: entry.type, title: entry.title, text: entry.text, action: entry.action, remarks: entry.remarks }
      : [],
  )

/** What the user did to the files after that entry. It stays true on another branch, so the model must know there too. */
const feedbackAfter = (db: Database, id: string, entryId: number): EntryBody[] =>
  feedbackWhere(db, id, (entry) => entry.id > entryId && !entry.todos && entry.action !== 'rewind')

/** What the model must know of the files when a message takes the place of that entry. */
export function feedbackOnReplacing(db: Database, conversation: Conversation, entryId: number): EntryBody[] {
  const carried = feedbackAfter(db, conversation.id, entryId)
  const { turns, paths } = changesSince(db, conversation, entryId)
  if (paths.length === 0) return carried
  const text = `The user has sent this message in place of an earlier one, and kept the changes that you made after that one, which you no longer see. They are on the disk, so read these files before you rely on them: ${paths.join(', ')}`
  const title = phrase('resend.kept', { count: paths.length })
  return [...carried, { type: 'feedback', action: 'rewind', title, text: truncate(text), keptTurns: turns }]
}

/** The undos and redos that the current branch tells of. */
const movesOn = (db: Database, id: string) =>
  feedbackWhere(db, id, ({ action }) => action === 'undo' || action === 'redo')

/** What people see of an entry. */
function textOf(entry: Entry): string {
  if (entry.type === 'reply') return entry.parts.map((part) => (part.type === 'call' ? '' : part.text)).join('\n')
  if (entry.type === 'result') return `${say(entry.title)}\n${entry.text}`
  if (entry.type === 'checks') return entry.results.map(({ command, output }) => `${command}\n${output}`).join('\n')
  return entry.type === 'compaction' || entry.type === 'mode' ? '' : say(entry.text)
}

export function createHistory(storage: Storage, onDeleted?: (id: string) => void): History {
  const { db, home } = storage
  function whileIdle(id: string, work: () => void): void {
    db.write(() => {
      idleConversation(db, id)
      work()
    })
  }
  function addToEnd(id: string, bodies: EntryBody[], given?: number): void {
    const entries = readEntries(db, id, { limit: PAGE })
    const turn = given ?? entries.at(-1)?.turn ?? insertTurn(db, id)
    for (const next of [...closeOpenCalls(entries), ...bodies]) appendEntry(db, id, turn, next)
  }
  /** The files stay as they are, so the other branch learns of the undos and redos that it has missed. */
  function follow(id: string, entryId: number): void {
    const missed = movesOn(db, id)
    followBranch(db, id, entryId)
    for (const known of movesOn(db, id)) {
      const at = missed.findIndex(({ text }) => text === known.text)
      if (at >= 0) missed.splice(at, 1)
    }
    if (missed.length > 0) addToEnd(id, missed)
  }
  return {
    page(id, before) {
      endAbandonedTurn(db, id)
      const own = before === undefined ? 0 : 1
      const read = readEntries(db, id, { upTo: before, limit: PAGE + own + 1 })
      const earlier = read.slice(0, read.length - own)
      return { entries: earlier.slice(-PAGE), hasEarlier: earlier.length > PAGE }
    },
    find: (id, query) =>
      readEntries(db, id)
        .filter((entry) => textOf(entry).toLowerCase().includes(query.toLowerCase()))
        .map((entry) => entry.id),
    changedTurns: (id) => changedTurnsOf(db, id),
    changeOfTurn: (turn) => changeOfTurn(storage, turn),
    usageByTurn: (id) => usageByTurn(db, id),
    update: (id, change) => updateConversation(db, id, change),
    fork: (id, entryId) =>
      db.write(() => {
        const source = findConversation(db, id)
        const entries = readEntries(db, id, { upTo: entryId })
        if (!source || entries.length === 0) throw new UserError('error.conversationGone')
        const fork = createConversation(
          db,
          { id: source.projectId, root: source.root },
          t('conversation.forkTitle', { title: source.title }),
        )
        const { model, effort, inDraft, checks } = source
        updateConversation(db, fork, { model, effort, inDraft, checks })
        copyEntries(db, entries, fork)
        return fork
      }),
    follow: (id, entryId) => whileIdle(id, () => follow(id, entryId)),
    append(id, body, turn) {
      endAbandonedTurn(db, id)
      db.write(() => {
        const mask = createMasker(idleConversation(db, id).root)
        addToEnd(id, [mask(body)], turn)
      })
    },
    rewind: (id, entryId, feedback = []) =>
      db.write(() => {
        const conversation = idleConversation(db, id)
        const entry = readEntries(db, id).find((other) => other.id === entryId)
        if (entry?.type !== 'user') throw new UserError('error.conversationGone')
        const { turns, paths } = changesSince(db, conversation, entryId)
        const staying = paths.join(', ')
        const text = `The user rewound the conversation to this point.${staying && ` These files keep changes that you made later: ${staying}`}`
        const mark: EntryBody = {
          type: 'feedback',
          action: 'rewind',
          title: phrase('undo.feedback.rewind'),
          text: truncate(text),
          keptTurns: staying ? turns : undefined,
        }
        const carried = feedbackAfter(db, id, entryId)
        branchBefore(db, id, entryId)
        const turn = readEntries(db, id, { limit: 1 })[0]?.turn ?? 0
        for (const body of [mark, ...carried, ...feedback]) appendEntry(db, id, turn, body)
        return { text: entry.text, attachments: entry.attachments }
      }),
    delete(id) {
      db.write(() => {
        const { projectId, root, draftId } = idleConversation(db, id)
        if (draftId !== undefined) {
          const successor = createConversation(db, { id: projectId, root }, t('draft.orphanTitle'))
          updateConversation(db, successor, { inDraft: true })
          handDraftOver(db, draftId, successor)
        }
        recordErasure(db, home, id)
        deleteConversation(db, id)
      })
      onDeleted?.(id)
    },
  }
}
