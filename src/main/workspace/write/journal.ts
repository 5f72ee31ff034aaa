// What each turn changed. A row is written, durably, before the first byte of the user's moves.
import type { Direction } from '@shared/undo'
import type { Change } from '../../api/files'
import type { Database } from '../../store/database'
import { self, type Owner } from '../../base/process-identity'

export interface Step extends Change {
  /** Where the new content waits, beside its path. Absent when it is written in place. */
  temporary?: string
  /** The old file's owner. Only rows from before states had owners carry it. */
  owner?: { uid: number; gid: number }
}

export interface OpenCommit {
  id: number
  owner: Owner
  steps: Step[]
}

/** Marks a commit as the undo or the redo of these turns. */
export interface MoveMark {
  direction: Direction
  turns: number[]
}

export function beginCommit(db: Database, turn: number, steps: Step[], move?: MoveMark): number {
  const insert = db.sql(
    'INSERT INTO journal (turn_id, created_at, owner, steps, direction, turns) VALUES (?, ?, ?, ?, ?, ?)',
  )
  const mark = move ? [move.direction, JSON.stringify(move.turns)] : [null, null]
  const begin = (): number => Number(insert.run(turn, Date.now(), self, JSON.stringify(steps), ...mark).lastInsertRowid)
  return db.write(begin, { durable: true })
}

/** A turn counts as undone even if no file was left to change. */
export function recordEmptyMove(db: Database, move: MoveMark): void {
  finishCommit(db, beginCommit(db, move.turns[0] ?? 0, [], move))
}

const stepsIn = (rows: { steps: string }[]): Step[] => rows.flatMap(({ steps }) => JSON.parse(steps) as Step[])

export function finishCommit(db: Database, id: number): void {
  db.sql('UPDATE journal SET owner = NULL WHERE id = ?').run(id)
}

export function dropCommit(db: Database, id: number): void {
  db.sql('DELETE FROM journal WHERE id = ?').run(id)
}

export function openCommits(db: Database): OpenCommit[] {
  const rows = db
    .sql<{ id: number; owner: Owner; steps: string }>(
      'SELECT * FROM journal WHERE owner IS NOT NULL AND command IS NULL',
    )
    .all()
  return rows.map(({ id, owner, steps }) => ({ id, owner, steps: JSON.parse(steps) as Step[] }))
}

const LANDED = "owner IS NULL AND direction IS NULL AND (steps != '[]' OR uncovered)"

export const changesOfTurn = (db: Database, turn: number): Change[] =>
  stepsIn(db.sql<{ steps: string }>(`SELECT steps FROM journal WHERE turn_id = ? AND ${LANDED} ORDER BY id`).all(turn))

/** Lists the turns that changed files, including those whose only changes undo does not cover. */
export function changedTurnsOf(db: Database, conversationId: string): number[] {
  const turns = db.sql<{ id: number }>(
    `SELECT id FROM turns WHERE conversation_id = ?
     AND EXISTS (SELECT 1 FROM journal WHERE turn_id = turns.id AND ${LANDED}) ORDER BY id`,
  )
  return turns.all(conversationId).map(({ id }) => id)
}
