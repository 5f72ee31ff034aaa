// The queries on the table of notes.
import type { KnowledgeQuery, Note, NoteHit } from '@shared/memory'
import type { Database } from '../store/database'
import { indexedText, marksIn, matchOf, type QueryOptions } from './terms'

/** The `owner` of notes that hold in every project. */
export const GLOBAL = 0

export interface NoteRow {
  id: number
  owner: number
  text: string
  earlier: string
  created_at: number
  updated_at: number
  conversation_id: string | null
  pinned: number
  forgotten: number
  is_summary: number
  summary_id: number | null
}

export const idOf = ({ id }: Pick<NoteRow, 'id'>): string => `mem-${id}`

export const noteOf = (row: NoteRow): Note => ({
  id: idOf(row),
  text: row.text,
  scope: row.owner === GLOBAL ? 'global' : 'project',
  projectId: row.owner === GLOBAL ? undefined : row.owner,
  createdAt: row.created_at,
  updatedAt: row.updated_at,
  conversationId: row.conversation_id ?? undefined,
  pinned: row.pinned === 1,
  forgotten: row.forgotten === 1,
  earlier: JSON.parse(row.earlier) as Note['earlier'],
})

export const findRow = (db: Database, id: string): NoteRow | undefined =>
  db.sql<NoteRow>('SELECT * FROM notes WHERE id = ?').get(Number(/^(?:mem-)?(\d{1,15})$/i.exec(id.trim())?.[1] ?? 0))

/** The worktrees of a repository are projects of their own, with one memory. Without a project, the owner is `GLOBAL`. */
export const ownerOf = (db: Database, projectId?: number): number =>
  db.sql<number>('SELECT coalesce(memory_id, id) FROM projects WHERE id = ?').pluck().get(projectId) ?? GLOBAL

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

const NOTE_LISTS = {
  pinned: 'notes_pinned WHERE pinned = 1 AND forgotten = 0',
  notes: 'notes_on_top WHERE forgotten = 0 AND summary_id IS NULL AND is_summary = 0 AND pinned = 0',
  summaries: 'notes_on_top WHERE forgotten = 0 AND summary_id IS NULL AND is_summary = 1',
}

/** Lists one owner's notes, newest first, in a time that does not grow with the memory. Only `pinned` includes summarised notes. */
export function listNotes(
  db: Database,
  list: keyof typeof NOTE_LISTS,
  owner: number,
  limit: number,
  order: 'ASC' | 'DESC' = 'DESC',
): NoteRow[] {
  const select = `SELECT * FROM notes INDEXED BY ${NOTE_LISTS[list]} AND owner = ? ORDER BY updated_at ${order}, id ${order} LIMIT ?`
  return db.sql<NoteRow>(select).all(owner, limit)
}

/** Counts the notes and summaries that are not part of a summary. */
export const countUnsummarized = (db: Database, owner: number): number =>
  db.sql<number>('SELECT value FROM counters WHERE name = ?').pluck().get(`notes:${owner}`) ?? 0

export const membersOf = (db: Database, summary: NoteRow): NoteRow[] =>
  db.sql<NoteRow>('SELECT * FROM notes WHERE summary_id = ? ORDER BY id').all(summary.id)

// The functions below write. Their callers hold a write transaction, so that a check and its write are one step.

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

/** Finds a note with the same text among those of `owner` and the global ones. */
export const findDuplicate = (db: Database, owner: number, text: string): NoteRow | undefined =>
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
