import { randomUUID } from 'node:crypto'
import type { ChangeSize, Conversation, Message, Project, Usage } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { MessageKey } from '@shared/i18n'
import { addUsage } from '@shared/usage'
import type { Effort } from '@shared/settings'
import { startOf } from '../api/limits'
import { isAlive } from '../base/process-identity'
import type { Database } from './database'

type Flag = 'pinned' | 'archived' | 'acceptsEdits' | 'inDraft' | 'unread' | 'failed'

/** `owner` is the process that runs a turn in it, or did when it died. */
type Row = Omit<Conversation, 'running' | Flag | 'model' | 'effort' | 'draftId' | 'checks' | 'size' | 'proposal'> &
  Record<Flag, number> & {
    owner: string | null
    model: string | null
    effort: Effort | null
    draftId: string | null
    checks: string
    size: string | null
    proposal: string | null
  }

const SELECT = `SELECT id, project_id AS projectId, root, title, created_at AS createdAt, updated_at AS updatedAt, owner,
                  pinned, archived, accepts_edits AS acceptsEdits, model, effort, in_draft AS inDraft, checks,
                  unread, failed, size, proposal,
                  (SELECT id FROM drafts WHERE conversation_id = conversations.id) AS draftId
                FROM conversations`

const conversationOf = ({
  owner,
  pinned,
  archived,
  acceptsEdits,
  inDraft,
  unread,
  failed,
  size,
  proposal,
  draftId,
  checks,
  model,
  effort,
  ...stored
}: Row): Conversation => ({
  ...stored,
  pinned: pinned === 1,
  archived: archived === 1,
  acceptsEdits: acceptsEdits === 1,
  inDraft: inDraft === 1,
  draftId: draftId ?? undefined,
  proposal: proposal ?? undefined,
  checks: JSON.parse(checks) as string[],
  model: model ?? undefined,
  effort: effort ?? undefined,
  running: owner !== null && isAlive(owner),
  unread: unread === 1,
  failed: failed === 1 || (owner !== null && !isAlive(owner)),
  size: size === null ? undefined : (JSON.parse(size) as ChangeSize),
})

export function findConversation(db: Database, id: string): Conversation | undefined {
  const row = db.sql<Row>(`${SELECT} WHERE id = ?`).get(id)
  return row && conversationOf(row)
}

/** Throws a `UserError` if it is gone or running. The answer lasts only inside a write transaction. */
export function idleConversation(
  db: Database,
  id: string,
  whenRunning: MessageKey = 'error.conversationRunning',
): Conversation {
  const conversation = findConversation(db, id)
  if (!conversation) throw new UserError('error.conversationGone')
  if (conversation.running) throw new UserError(whenRunning, { title: conversation.title })
  return conversation
}

/** Latest first, without those of sub-agents. */
export const listConversations = (db: Database, projectId: number, { except = '', limit = -1 } = {}): Conversation[] =>
  db
    .sql<Row>(
      `${SELECT} WHERE project_id = ? AND parent_id IS NULL AND id != ? ORDER BY updated_at DESC, rowid DESC LIMIT ?`,
    )
    .all(projectId, except, limit)
    .map(conversationOf)

const MAX_TITLE_BYTES = 120

/** A title for a message: its first line, cut at a word if it is long. */
export function titleOf({ text = '', attachments }: Partial<Message>): string {
  const line = text.trim().split('\n', 1)[0]?.trim() || (attachments?.[0]?.name ?? '')
  const start = startOf(line, MAX_TITLE_BYTES)
  return start === line ? line : `${start.replace(/\s\S{0,20}$/, '')}…`
}

export function createConversation(
  db: Database,
  project: Pick<Project, 'id' | 'root'>,
  title: string,
  { id = randomUUID(), parentId }: { id?: string; parentId?: string } = {},
): string {
  const now = Date.now()
  db.sql(
    'INSERT INTO conversations (id, project_id, root, title, created_at, updated_at, parent_id) VALUES (?, ?, ?, ?, ?, ?, ?)',
  ).run(id, project.id, project.root, title, now, now, parentId)
  return id
}

/** Whether the process that ran a turn in it has died. */
export function isAbandoned(db: Database, id: string): boolean {
  const owner = db.sql<string | null>('SELECT owner FROM conversations WHERE id = ?').pluck().get(id)
  return typeof owner === 'string' && !isAlive(owner)
}

export function setOwner(db: Database, id: string, owner: string | null): void {
  db.sql('UPDATE conversations SET owner = ? WHERE id = ?').run(owner, id)
}

/** `root` is given for a turn that works in a draft. */
export function insertTurn(db: Database, conversationId: string, root?: string): number {
  const insert = db.sql('INSERT INTO turns (conversation_id, started_at, root) VALUES (?, ?, ?)')
  return Number(insert.run(conversationId, Date.now(), root ?? null).lastInsertRowid)
}

export const setTurnRoot = (db: Database, id: number, root: string): void =>
  void db.sql('UPDATE turns SET root = ? WHERE id = ?').run(root, id)

/** Counts a request that leaves no entry, such as that for a title or a commit message, towards a turn's usage. */
export function addSideUsage(db: Database, turn: number, usage: Usage): void {
  const known = db.sql<string | null>('SELECT title_usage FROM turns WHERE id = ?').pluck().get(turn)
  const sum = known ? addUsage(JSON.parse(known) as Usage, usage) : usage
  db.sql('UPDATE turns SET title_usage = ? WHERE id = ?').run(JSON.stringify(sum), turn)
}

interface StoredTurn {
  conversationId: string
  startedAt: number
  /** The folder that it worked in. */
  root: string
}

export const findTurn = (db: Database, id: number): StoredTurn | undefined =>
  db
    .sql<StoredTurn>(
      `SELECT conversation_id AS conversationId, started_at AS startedAt, coalesce(turns.root, conversations.root) AS root
       FROM turns JOIN conversations ON conversations.id = conversation_id WHERE turns.id = ?`,
    )
    .get(id)

/** A model or an effort of null makes the conversation follow the default again. */
export type ConversationChange = Partial<
  Pick<Row, 'title' | 'model' | 'effort' | 'proposal'> & Pick<Conversation, Flag | 'checks'>
>

const COLUMNS: Record<keyof ConversationChange, string> = {
  title: 'title',
  model: 'model',
  effort: 'effort',
  proposal: 'proposal',
  checks: 'checks',
  pinned: 'pinned',
  archived: 'archived',
  acceptsEdits: 'accepts_edits',
  inDraft: 'in_draft',
  unread: 'unread',
  failed: 'failed',
}

export function updateConversation(db: Database, id: string, change: ConversationChange): void {
  const given = Object.entries(COLUMNS).flatMap(([field, column]) => {
    const value = change[field as keyof ConversationChange]
    const stored = Array.isArray(value) ? JSON.stringify(value) : typeof value === 'boolean' ? Number(value) : value
    return stored === undefined ? [] : { column, stored }
  })
  if (given.length === 0) return
  const update = db.sql(
    `UPDATE conversations SET ${given.map(({ column }) => `${column} = ?`).join(', ')} WHERE id = ?`,
  )
  update.run(...given.map(({ stored }) => stored), id)
}

/** Its entries, turns and reviews go with it. A commit that is under way keeps its journal row, for recovery. */
export function deleteConversation(db: Database, id: string): void {
  db.sql(
    `DELETE FROM journal WHERE (owner IS NULL OR command IS NOT NULL)
     AND turn_id IN (SELECT id FROM turns WHERE conversation_id = ?)`,
  ).run(id)
  db.sql('DELETE FROM conversations WHERE id = ?').run(id)
}
