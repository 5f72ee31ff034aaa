// What the journal says of a turn: its commits, and whether it is undone.
import type { Phrase } from '@shared/i18n'
import type { Direction, Doubt } from '@shared/undo'
import type { Change } from '../../api/files'
import type { Database } from '../../store/database'
import type { CommandStep } from '../checkpoint/compare'
import type { CommandFacts } from '../checkpoint/rows'
import type { Owner } from '../../base/process-identity'
import { attributesToSet } from '../../workspace/write/attributes'
import { sameState } from '../../workspace/write/state'

export interface JournalRow {
  id: number
  steps: CommandStep[]
  /** The process that is writing the row. It is null once the row has been written. */
  owner: Owner | null
  /** The command after which a scan found the steps. It is null for a commit. */
  command: string | null
  notes: Phrase[]
  facts?: CommandFacts
  doubt?: Doubt
  isUncovered: boolean
  createdAt: number
  turnStartedAt: number
}

/** An undo or a redo that has been written. */
export interface Move {
  id: number
  direction: Direction
  turns: number[]
  createdAt: number
}

type StoredRow = Pick<JournalRow, 'id' | 'owner' | 'command' | 'createdAt' | 'turnStartedAt'> & {
  steps: string
  notes: string | null
  facts: string | null
  uncovered: number
}

export function rowsOf(db: Database, turns: number[]): JournalRow[] {
  const rows = db.sql<StoredRow>(
    `SELECT journal.id, steps, owner, command, notes, facts, uncovered, created_at AS createdAt,
       coalesce(started_at, 0) AS turnStartedAt
     FROM journal LEFT JOIN turns ON turns.id = turn_id
     WHERE turn_id IN (SELECT value FROM json_each(?)) AND direction IS NULL ORDER BY journal.id`,
  )
  return rows.all(JSON.stringify(turns)).map(({ steps, notes, facts: storedFacts, uncovered, ...row }) => {
    const facts = storedFacts === null ? undefined : (JSON.parse(storedFacts) as CommandFacts)
    return {
      ...row,
      steps: JSON.parse(steps) as Change[],
      notes: JSON.parse(notes ?? '[]') as Phrase[],
      facts,
      // A command that was journalled without facts may have run for any time.
      doubt: facts || row.command === null ? facts?.doubt : 'long',
      isUncovered: uncovered === 1,
    }
  })
}

export function stepsOf(db: Database, { id }: Move): Change[] {
  const row = db.sql<{ steps: string }>('SELECT steps FROM journal WHERE id = ?').get(id)
  return JSON.parse(row?.steps ?? '[]') as Change[]
}

/** Every undo and redo of that turn, oldest first. One of several turns is journalled under the first of them. */
export function movesOfTurn(db: Database, turn: number): Move[] {
  const rows = db.sql<Omit<Move, 'turns'> & { turns: string }>(
    `SELECT id, direction, turns, created_at AS createdAt FROM journal
     WHERE direction IS NOT NULL AND owner IS NULL AND ? IN (SELECT value FROM json_each(journal.turns)) ORDER BY id`,
  )
  return rows.all(turn).map((row): Move => ({ ...row, turns: JSON.parse(row.turns) as number[] }))
}

/** The latest move of each turn in that folder. For a project, those in its drafts are included. */
export function movesIn(db: Database, root: string): Map<number, Move> {
  const rows = db.sql<Omit<Move, 'turns'> & { turns: string }>(
    `SELECT journal.id, direction, journal.turns, journal.created_at AS createdAt FROM journal
     CROSS JOIN turns ON turns.id = turn_id JOIN conversations ON conversations.id = conversation_id
     WHERE direction IS NOT NULL AND journal.owner IS NULL AND ? IN (conversations.root, turns.root) ORDER BY journal.id`,
  )
  const moves = rows.all(root).map((row): Move => ({ ...row, turns: JSON.parse(row.turns) as number[] }))
  return new Map(moves.flatMap((move) => move.turns.map((turn) => [turn, move])))
}

/**
 * The project's turns that have journalled something, or are about to, by their latest row. A revert in a review is
 * journalled under a turn with no entries: that is the user's own work.
 */
export function journalledTurns(db: Database, root: string): { turn: number; lastRow: number }[] {
  const turns = db.sql<{ turn: number; lastRow: number }>(
    `SELECT turn_id AS turn, max(journal.id) AS lastRow FROM journal
     JOIN turns ON turns.id = turn_id JOIN conversations ON conversations.id = conversation_id
     WHERE coalesce(turns.root, conversations.root) = ? AND direction IS NULL AND (steps != '[]' OR uncovered OR journal.owner IS NOT NULL) GROUP BY turn_id
     HAVING EXISTS (SELECT 1 FROM entries WHERE entries.turn_id = journal.turn_id) OR count(command) > 0
       OR turn_id IN (SELECT turn_id FROM draft_syncs) ORDER BY lastRow DESC`,
  )
  return turns.all(root)
}

/** The latest commands after that row in which a scan found nothing. An undo passes over their turns. */
export function commandsWithoutChanges(db: Database, root: string, afterRow: number, except: number[]): string[] {
  const commands = db.sql<string>(
    `SELECT DISTINCT command FROM journal
     CROSS JOIN turns ON turns.id = turn_id JOIN conversations ON conversations.id = conversation_id
     WHERE journal.id > ? AND coalesce(turns.root, conversations.root) = ? AND command IS NOT NULL AND steps = '[]' AND NOT uncovered
       AND turn_id NOT IN (SELECT value FROM json_each(?)) ORDER BY journal.id DESC LIMIT 3`,
  )
  return commands.pluck().all(afterRow, root, JSON.stringify(except))
}

/** The paths that the steps leave otherwise than they found them, or that someone else changed in between. */
export function lastingPaths(steps: Change[]): Set<string> {
  const isRoundTrip = (own: Change[]): boolean =>
    own.every(({ before }, index) => {
      const previous = own.at(index - 1)?.after ?? before
      return sameState(before, previous) && (index > 0 || !attributesToSet(previous, before))
    })
  const byPath = Map.groupBy(steps, ({ path }) => path)
  return new Set([...byPath].flatMap(([path, own]) => (isRoundTrip(own) ? [] : path)))
}
