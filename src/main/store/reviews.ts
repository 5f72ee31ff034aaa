// Open reviews, so that what the user has decided in one outlives a stop, a quit and a crash.
import type { Database } from './database'

export const readReviews = (db: Database, conversationId: string): string[] =>
  db
    .sql<{ body: string }>('SELECT body FROM reviews WHERE conversation_id = ? ORDER BY rowid')
    .all(conversationId)
    .map(({ body }) => body)

export function writeReview(db: Database, id: string, conversationId: string, body: string): void {
  db.sql(
    'INSERT INTO reviews (id, conversation_id, body) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body',
  ).run(id, conversationId, body)
}

export function deleteReview(db: Database, id: string): void {
  db.sql('DELETE FROM reviews WHERE id = ?').run(id)
}
