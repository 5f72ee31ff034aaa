import { randomUUID } from 'node:crypto'
import type { Conversation, Entry, EntryBody, Project } from '@shared/conversation'
import type { Database } from './database'

/** `owner` is the process that runs a turn in it, or did when it died. */
export type StoredConversation = Omit<Conversation, 'running'> & { owner: string | null }

const SELECT = `SELECT id, project_id AS projectId, root, title, created_at AS createdAt, updated_at AS updatedAt, owner
                FROM conversations`

export const findConversation = (db: Database, id: string): StoredConversation | undefined =>
  db.sql<StoredConversation>(`${SELECT} WHERE id = ?`).get(id)

export const listConversations = (db: Database, projectId: number): StoredConversation[] =>
  db.sql<StoredConversation>(`${SELECT} WHERE project_id = ? ORDER BY updated_at DESC, rowid DESC`).all(projectId)

export function createConversation(db: Database, project: Project, title: string): string {
  const [id, now] = [randomUUID(), Date.now()]
  db.sql(
    'INSERT INTO conversations (id, project_id, root, title, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?)',
  ).run(id, project.id, project.root, title, now, now)
  return id
}

export function setOwner(db: Database, id: string, owner: string | null): void {
  db.sql('UPDATE conversations SET owner = ? WHERE id = ?').run(owner, id)
}

export function createTurn(db: Database, conversationId: string): number {
  const insert = db.sql('INSERT INTO turns (conversation_id, started_at) VALUES (?, ?)')
  return Number(insert.run(conversationId, Date.now()).lastInsertRowid)
}

/** Adds an entry under the current leaf, and makes it the leaf. */
export function appendEntry(db: Database, conversationId: string, turn: number, body: EntryBody): Entry {
  const insert = db.sql(
    `INSERT INTO entries (conversation_id, parent_id, turn_id, created_at, body)
     SELECT id, leaf_id, ?, ?, ? FROM conversations WHERE id = ?`,
  )
  const advance = db.sql('UPDATE conversations SET leaf_id = ?, updated_at = ? WHERE id = ?')
  const createdAt = Date.now()
  return db.write(() => {
    const id = Number(insert.run(turn, createdAt, JSON.stringify(body), conversationId).lastInsertRowid)
    advance.run(id, createdAt, conversationId)
    return { ...body, id, turn, createdAt }
  })
}

/** The path from the first entry to the current leaf. */
export function readEntries(db: Database, conversationId: string): Entry[] {
  const path = db.sql<{ id: number; turn: number; createdAt: number; body: string }>(
    `WITH RECURSIVE path (id) AS (
       SELECT leaf_id FROM conversations WHERE id = ?
       UNION ALL SELECT parent_id FROM entries JOIN path USING (id)
     )
     SELECT id, turn_id AS turn, created_at AS createdAt, body FROM entries JOIN path USING (id) ORDER BY id`,
  )
  return path.all(conversationId).map(({ body, ...row }) => ({ ...(JSON.parse(body) as EntryBody), ...row }))
}
