// What each turn changed. A row is written, durably, before the first byte of the user's moves.
import type { Change } from '../../api/files'
import type { Database } from '../../store/database'
import { self, type Owner } from '../owner'

export interface Step extends Change {
  /** Where the new content waits, beside its path. Absent when it is written in place. */
  temporary?: string
  /** Whose the old file was, or the one that moves here. */
  owner?: { uid: number; gid: number }
}

export interface OpenCommit {
  id: number
  owner: Owner
  steps: Step[]
}

export function beginCommit(db: Database, turn: number, steps: Step[]): number {
  const insert = db.sql('INSERT INTO journal (turn_id, created_at, owner, steps) VALUES (?, ?, ?, ?)')
  const begin = (): number => Number(insert.run(turn, Date.now(), self, JSON.stringify(steps)).lastInsertRowid)
  return db.write(begin, { durable: true })
}

export function finishCommit(db: Database, id: number): void {
  db.sql('UPDATE journal SET owner = NULL WHERE id = ?').run(id)
}

export function dropCommit(db: Database, id: number): void {
  db.sql('DELETE FROM journal WHERE id = ?').run(id)
}

export function openCommits(db: Database): OpenCommit[] {
  const rows = db
    .sql<{ id: number; owner: Owner; steps: string }>('SELECT * FROM journal WHERE owner IS NOT NULL')
    .all()
  return rows.map(({ id, owner, steps }) => ({ id, owner, steps: JSON.parse(steps) as Step[] }))
}

export function changesOfTurn(db: Database, turn: number): Change[] {
  const rows = db.sql<{ steps: string }>('SELECT steps FROM journal WHERE turn_id = ? AND owner IS NULL ORDER BY id')
  return rows.all(turn).flatMap(({ steps }) => JSON.parse(steps) as Step[])
}

export function changedTurnsOf(db: Database, conversationId: string): number[] {
  const turns = db.sql<{ id: number }>(
    `SELECT id FROM turns WHERE conversation_id = ?
     AND EXISTS (SELECT 1 FROM journal WHERE turn_id = turns.id AND owner IS NULL) ORDER BY id`,
  )
  return turns.all(conversationId).map(({ id }) => id)
}
