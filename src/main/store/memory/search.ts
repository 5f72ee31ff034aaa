// Reads from the memory.
import type { KnowledgeQuery, NoteHit } from '@shared/memory'
import type { Database } from '../database'
import { marksIn, matchOf, type QueryOptions } from '../search/terms'
import { GLOBAL, noteOf, ownerOf, type NoteRow } from './rows'

const WANTED = `is_summary = 0 AND forgotten = @forgotten AND updated_at >= @since
                AND (@owner IS NULL OR +owner IN (@owner, ${GLOBAL}))`

export function searchNotes(db: Database, query: KnowledgeQuery, options: QueryOptions = { prefix: true }): NoteHit[] {
  const { text, projectId, kind, since = 0, limit } = query
  const match = matchOf(text, options)
  if (kind === 'conversations' || (match === undefined && text.trim())) return []
  const owner = projectId === undefined ? null : ownerOf(db, projectId)
  const select = db.sql<NoteRow>(
    match
      ? `SELECT notes.* FROM note_terms CROSS JOIN notes ON id = note_terms.rowid
         WHERE note_terms MATCH @match AND ${WANTED} ORDER BY rank, id DESC LIMIT @limit`
      : `SELECT * FROM notes WHERE ${WANTED} ORDER BY pinned DESC, updated_at DESC, id DESC LIMIT @limit`,
  )
  return select
    .all({ match, owner, since, limit, forgotten: Number(kind === 'forgotten') })
    .map((row) => ({ note: noteOf(row), marks: marksIn(row.text, text, options) }))
}

const SHELVES = {
  pinned: 'notes_pinned WHERE pinned = 1 AND forgotten = 0',
  notes: 'notes_on_top WHERE forgotten = 0 AND summary_id IS NULL AND is_summary = 0 AND pinned = 0',
  summaries: 'notes_on_top WHERE forgotten = 0 AND summary_id IS NULL AND is_summary = 1',
}

/** Newest first. Only `pinned` has what a summary stands for. The time does not grow with the memory. */
export function readShelf(
  db: Database,
  shelf: keyof typeof SHELVES,
  owner: number,
  limit: number,
  order: 'ASC' | 'DESC' = 'DESC',
): NoteRow[] {
  const select = `SELECT * FROM notes INDEXED BY ${SHELVES[shelf]} AND owner = ? ORDER BY updated_at ${order}, id ${order} LIMIT ?`
  return db.sql<NoteRow>(select).all(owner, limit)
}

/** The notes and summaries that no summary stands for. */
export const countOnTop = (db: Database, owner: number): number =>
  db.sql<number>('SELECT value FROM counters WHERE name = ?').pluck().get(`notes:${owner}`) ?? 0

export const membersOf = (db: Database, summary: NoteRow): NoteRow[] =>
  db.sql<NoteRow>('SELECT * FROM notes WHERE summary_id = ? ORDER BY id').all(summary.id)
