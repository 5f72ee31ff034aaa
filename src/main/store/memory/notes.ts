// Writes to the memory. Callers hold a write transaction, so that a check and its write are one step.
import type { Note } from '@shared/memory'
import type { Database } from '../database'
import { indexedText } from '../search/terms'
import { GLOBAL, noteOf, ownerOf, type NoteRow } from './rows'

export type NewNote = Pick<Note, 'text' | 'projectId' | 'conversationId'> &
  Partial<Pick<Note, 'createdAt' | 'updatedAt' | 'pinned' | 'earlier'>>

const gistOf = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[.。]$/, '')

function index(db: Database, { id, text }: NoteRow): void {
  db.sql('INSERT OR REPLACE INTO note_terms (rowid, terms) VALUES (?, ?)').run(BigInt(id), indexedText(text))
}

function insert(db: Database, owner: number, note: NewNote, isSummary: boolean): NoteRow {
  const { text, createdAt = Date.now(), updatedAt = createdAt, pinned = false, earlier = [], conversationId } = note
  return db
    .sql<NoteRow>(
      `INSERT INTO notes (owner, text, gist, earlier, created_at, updated_at, conversation_id, pinned, is_summary)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
    )
    .get(
      ...[owner, text, gistOf(text), JSON.stringify(earlier), createdAt, updatedAt, conversationId],
      ...[Number(pinned), Number(isSummary)],
    ) as NoteRow
}

export function insertNote(db: Database, note: NewNote): NoteRow {
  const row = insert(db, ownerOf(db, note.projectId), note, false)
  index(db, row)
  return row
}

/** A note that says the same, and that holds wherever one of `owner` would. */
export const findRepeat = (db: Database, owner: number, text: string): NoteRow | undefined =>
  db
    .sql<NoteRow>(
      'SELECT * FROM notes INDEXED BY notes_by_gist WHERE owner IN (?, ?) AND gist = ? AND forgotten = 0 AND is_summary = 0',
    )
    .get(owner, GLOBAL, gistOf(text))

/** Drops a summary and those built on it. What they stood for shows again. Returns how many went. */
export function dropSummary(db: Database, id: number | null): number {
  return db
    .sql(
      `WITH RECURSIVE above (id) AS (SELECT ? UNION SELECT summary_id FROM notes JOIN above USING (id))
       DELETE FROM notes WHERE id IN above`,
    )
    .run(id).changes
}

export type Revision = Partial<Pick<Note, 'text' | 'pinned' | 'forgotten' | 'conversationId'>> & { owner?: number }

/** A summary may say what its note no longer does, so it outlives only a change of the pin. */
export function reviseNote(db: Database, row: NoteRow, revision: Revision): NoteRow {
  const note = noteOf(row)
  const { text = note.text, pinned = note.pinned, forgotten = note.forgotten, owner = row.owner } = revision
  const isRewritten = text !== note.text
  if (isRewritten || forgotten || owner !== row.owner) dropSummary(db, row.summary_id)
  const updatedAt = isRewritten ? Date.now() : note.updatedAt
  const earlier = isRewritten ? [{ text: note.text, until: updatedAt }, ...note.earlier] : note.earlier
  const revised = db
    .sql<NoteRow>(
      `UPDATE notes SET text = ?, gist = ?, earlier = ?, updated_at = ?, pinned = ?, forgotten = ?, owner = ?,
         conversation_id = coalesce(?, conversation_id) WHERE id = ? RETURNING *`,
    )
    .get(
      ...[text, gistOf(text), JSON.stringify(earlier), updatedAt, Number(pinned), Number(forgotten), owner],
      ...[revision.conversationId, row.id],
    ) as NoteRow
  if (isRewritten) index(db, revised)
  return revised
}

/** `members` have one owner, and no summary yet. */
export function insertSummary(db: Database, members: NoteRow[], note: NewNote): NoteRow {
  const summary = insert(db, members[0]?.owner ?? GLOBAL, note, true)
  for (const { id } of members) db.sql('UPDATE notes SET summary_id = ? WHERE id = ?').run(summary.id, id)
  return summary
}
