// What a front end does with stored conversations between turns.
import type { Conversation, Entry, EntryBody, Message, Usage } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { say, t, type Phrase } from '@shared/i18n'
import { startOf } from '../api/limits'
import { createMasker } from '../runtime/masking'
import {
  createConversation,
  createTurn,
  deleteConversation,
  findConversation,
  updateConversation,
  type ConversationChange,
} from '../store/conversations'
import type { Database } from '../store/database'
import { appendEntry, copyEntries, followBranch, readEntries, usageByTurn } from '../store/entries'
import { recordErasure } from '../store/erasure'
import type { Storage } from '../workspace/storage'
import { changedTurnsOf } from '../workspace/write/journal'
import { closeOpenCalls, endAbandonedTurn } from './abandoned'
import { conversationOf } from '../workspace/projects'

const PAGE = 100

export interface History {
  /** The latest entries, or those before one. */
  page(id: string, before?: number): { entries: Entry[]; hasEarlier: boolean }
  find(id: string, query: string): number[]
  /** Oldest first. */
  changedTurns(id: string): number[]
  usageByTurn(id: string): Record<number, Usage>
  update(id: string, change: ConversationChange): void
  /** Returns the id of a new conversation that holds everything up to and including that entry. */
  fork(id: string, entryId: number): string
  /** These three throw a `UserError` while a turn runs. */
  follow(id: string, entryId: number): void
  append(id: string, body: EntryBody): void
  delete(id: string): void
}

/** Throws a `UserError` if it is gone or running. Call it inside a write transaction. */
export function idleConversation(db: Database, id: string): Conversation {
  const stored = findConversation(db, id)
  if (!stored) throw new UserError('error.conversationGone')
  const conversation = conversationOf(stored)
  if (conversation.running) throw new UserError('error.conversationRunning')
  return conversation
}

const MAX_TITLE_BYTES = 120

/** The first line, cut at a word if it is long. */
export function titleOf({ text = '', attachments }: Partial<Message>): string {
  const line = text.trim().split('\n', 1)[0]?.trim() || (attachments?.[0]?.name ?? '')
  const start = startOf(line, MAX_TITLE_BYTES)
  return start === line ? line : `${start.replace(/\s\S{0,20}$/, '')}…`
}

export const REWOUND = 'undo.feedback.rewind'

const keyOf = (title: Phrase): string => (typeof title === 'string' ? '' : title.key)

type Feedback = Entry & { type: 'feedback' }

/** From the current branch, as bodies that another branch can take. */
const feedbackWhere = (db: Database, id: string, isWanted: (entry: Feedback) => boolean) =>
  readEntries(db, id).flatMap((entry) =>
    entry.type === 'feedback' && isWanted(entry) ? { type: entry.type, title: entry.title, text: entry.text } : [],
  )

/** What the user did to the files after that entry. It stays true on another branch, so the model must know there too. */
export const feedbackAfter = (db: Database, id: string, entryId: number): EntryBody[] =>
  feedbackWhere(db, id, (entry) => entry.id > entryId && !entry.todos && keyOf(entry.title) !== REWOUND)

/** The undos and redos that the current branch tells of. */
const movesOn = (db: Database, id: string) =>
  feedbackWhere(db, id, ({ title }) => /^undo\.feedback\.(undo|redo)/.test(keyOf(title)))

/** What people see of an entry. */
function textOf(entry: Entry): string {
  if (entry.type === 'reply') return entry.parts.map((part) => (part.type === 'call' ? '' : part.text)).join('\n')
  if (entry.type === 'result') return `${say(entry.title)}\n${entry.text}`
  return entry.type === 'compaction' || entry.type === 'mode' ? '' : say(entry.text)
}

export function createHistory({ db, home }: Storage, onDeleted?: (id: string) => void): History {
  const whileIdle = (id: string, work: () => void): void => db.write(() => (idleConversation(db, id), work()))
  function addToEnd(id: string, bodies: EntryBody[]): void {
    const entries = readEntries(db, id, { limit: PAGE })
    const turn = entries.at(-1)?.turn ?? createTurn(db, id)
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
        copyEntries(db, entries, fork)
        return fork
      }),
    follow: (id, entryId) => whileIdle(id, () => follow(id, entryId)),
    append(id, body) {
      endAbandonedTurn(db, id)
      db.write(() => {
        const mask = createMasker(idleConversation(db, id).root)
        addToEnd(id, [mask(body)])
      })
    },
    delete(id) {
      whileIdle(id, () => {
        recordErasure(db, home, id)
        deleteConversation(db, id)
      })
      onDeleted?.(id)
    },
  }
}
