import type { MessageHit } from '@shared/memory'
import type { PastMessage, Transcript } from '../../api/history'
import { RESULT_LIMIT } from '../../api/tool'
import { findConversation } from '../conversations'
import type { Database } from '../database'
import { bodyOf, roleOf, textOf } from './text'

const IS_MESSAGE = "body ->> 'type' NOT IN ('instructions', 'mode', 'notice')"

export const numberOf = (db: Database, { conversationId, entryId }: MessageHit): number =>
  db
    .sql<number>(`SELECT count(*) FROM entries WHERE conversation_id = ? AND id <= ? AND ${IS_MESSAGE}`)
    .pluck()
    .get(conversationId, entryId) ?? 0

export interface Reading {
  projectId: number
  conversationId: string
  from: number
  to?: number
}

export function readTranscript(db: Database, { projectId, conversationId, from, to }: Reading): Transcript | undefined {
  const conversation = findConversation(db, conversationId)
  if (conversation?.projectId !== projectId) return undefined
  const all = db.sql<{ id: number; createdAt: number; superseded: number }>(
    `WITH RECURSIVE path (id) AS (
       SELECT leaf_id FROM conversations WHERE id = @conversationId
       UNION ALL SELECT parent_id FROM entries JOIN path USING (id)
     )
     SELECT id, created_at AS createdAt, id NOT IN (SELECT id FROM path WHERE id IS NOT NULL) AS superseded
     FROM entries WHERE conversation_id = @conversationId AND ${IS_MESSAGE} ORDER BY id`,
  )
  const rows = all.all({ conversationId })
  const messages: PastMessage[] = []
  let characters = 0
  for (const { id, createdAt, superseded } of rows.slice(from - 1, to)) {
    const json = db.sql<string>('SELECT body FROM entries WHERE id = ?').pluck().get(id)
    if (!json || characters > RESULT_LIMIT.bytes) break
    const body = bodyOf(json)
    const text = textOf(body)
    messages.push({ number: from + messages.length, role: roleOf(body), createdAt, text, superseded: superseded > 0 })
    characters += text.length
  }
  return { title: conversation.title, total: rows.length, messages }
}
