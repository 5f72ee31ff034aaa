import type { Note } from '@shared/memory'
import type { Database } from '../database'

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

/** The worktrees of a repository are projects of their own, with one memory. Without a project: the global one. */
export const ownerOf = (db: Database, projectId?: number): number =>
  db.sql<number>('SELECT coalesce(memory_id, id) FROM projects WHERE id = ?').pluck().get(projectId) ?? GLOBAL
