// The rows of drafts. Their files lie in `drafts/ID` in the home.
import type { DraftSummary } from '@shared/drafts'
import type { PathState } from '@shared/views'
import type { Owner } from '../base/process-identity'
import type { Database } from './database'

export interface DraftRow {
  id: string
  projectId: number
  projectRoot: string
  conversationId: string
  title: string
  /** The name of the copied folder, which is the project or the repository around it. */
  topName: string
  /** The way from that folder to the project. */
  innerPath: string
  createdAt: number
  usedAt: number
  /** The process that is making it, or was when it died. */
  owner: Owner | null
  /** A `DraftSummary`. */
  summary: string
}

const SELECT = `SELECT drafts.id, project_id AS projectId, root AS projectRoot, conversation_id AS conversationId, title,
                  top_name AS topName, inner_path AS innerPath, drafts.created_at AS createdAt, used_at AS usedAt,
                  drafts.owner, summary
                FROM drafts JOIN conversations ON conversations.id = conversation_id`

export const findDraft = (db: Database, id: string): DraftRow | undefined =>
  db.sql<DraftRow>(`${SELECT} WHERE drafts.id = ?`).get(id)

/** The one used last comes first. Without a project, those of all. */
export const listDrafts = (db: Database, projectId: number | null = null): DraftRow[] =>
  db
    .sql<DraftRow>(`${SELECT} WHERE project_id = coalesce(?, project_id) ORDER BY used_at DESC, drafts.rowid DESC`)
    .all(projectId)

export function insertDraft(
  db: Database,
  {
    id,
    conversationId,
    topName,
    innerPath,
    owner,
  }: Pick<DraftRow, 'id' | 'conversationId' | 'topName' | 'innerPath' | 'owner'>,
): void {
  const now = Date.now()
  const summary: DraftSummary = { changedFiles: [], added: 0, removed: 0 }
  db.sql(
    `INSERT INTO drafts (id, conversation_id, top_name, inner_path, owner, created_at, used_at, summary)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(id, conversationId, topName, innerPath, owner, now, now, JSON.stringify(summary))
}

export const markDraftMade = (db: Database, id: string): void =>
  void db.sql('UPDATE drafts SET owner = NULL WHERE id = ?').run(id)

export const markDraftUsed = (db: Database, id: string): void =>
  void db.sql('UPDATE drafts SET used_at = ? WHERE id = ?').run(Date.now(), id)

export const setDraftSummary = (db: Database, id: string, summary: DraftSummary): void =>
  void db
    .sql('UPDATE drafts SET summary = @summary WHERE id = @id AND summary != @summary')
    .run({ id, summary: JSON.stringify(summary) })

/** What was journalled inside the draft, and reviews of it, go with it. `root` is its counterpart of the project. */
export function deleteDraft(db: Database, id: string, root: string): void {
  db.write(() => {
    db.sql('DELETE FROM journal WHERE turn_id IN (SELECT id FROM turns WHERE root = ?)').run(root)
    db.sql("DELETE FROM reviews WHERE body ->> '$.draft.id' = ? OR body ->> '$.root' = ?").run(id, root)
    db.sql('DELETE FROM drafts WHERE id = ?').run(id)
  })
}

/** By path from the copied folder, with forward slashes. */
export type BaseStates = Record<string, PathState>

/** `apply` took states from the draft to the folder, and `update` from the folder to the draft. */
export type SyncKind = 'apply' | 'update'

/**
 * Moves the draft's base on. With a turn, this counts only while that turn's commit stands, so neither a crash nor an
 * undo can leave a draft that takes its work for applied when it is not.
 */
export function insertSync(db: Database, id: string, kind: SyncKind, states: BaseStates, turn?: number): number {
  const insert = db.sql('INSERT INTO draft_syncs (draft_id, kind, turn_id, states) VALUES (?, ?, ?, ?)')
  return Number(insert.run(id, kind, turn ?? null, JSON.stringify(states)).lastInsertRowid)
}

/** For a sync that turned out to need no commit. */
export const detachSync = (db: Database, sync: number): void =>
  void db.sql('UPDATE draft_syncs SET turn_id = NULL WHERE id = ?').run(sync)

const STANDS = `(turn_id IS NULL OR 'undo' != coalesce((
  SELECT coalesce(direction, 'commit') FROM journal
  WHERE journal.turn_id = draft_syncs.turn_id AND journal.owner IS NULL ORDER BY journal.id DESC LIMIT 1), 'undo'))`

/** The syncs that count, oldest first. */
export const syncsOf = (db: Database, id: string): { kind: SyncKind; states: BaseStates }[] =>
  db
    .sql<{ kind: SyncKind; states: string }>(
      `SELECT kind, states FROM draft_syncs WHERE draft_id = ? AND ${STANDS} ORDER BY id`,
    )
    .all(id)
    .map(({ kind, states }) => ({ kind, states: JSON.parse(states) as BaseStates }))

/** Differs whenever the base has moved, also by an undo. */
export const baseVersionOf = (db: Database, id: string): string =>
  db.sql<number>(`SELECT id FROM draft_syncs WHERE draft_id = ? AND ${STANDS} ORDER BY id`).pluck().all(id).join()

export interface DraftCommit {
  command: string | null
  /** The changes, as JSON. */
  steps: string
  /** 1 if it wrote to the folder, and 0 if to the draft. */
  isApplication: number
}

/** What was journalled in the draft at `root`, and its applications that stand, oldest first. */
export const commitsOf = (db: Database, id: string, root: string): DraftCommit[] =>
  db
    .sql<DraftCommit>(
      `SELECT id, command, steps, 0 AS isApplication FROM journal
       WHERE turn_id IN (SELECT id FROM turns WHERE root = ?)
       UNION ALL
       SELECT id, command, steps, 1 FROM journal
       WHERE turn_id IN (SELECT turn_id FROM draft_syncs WHERE draft_id = ? AND kind = 'apply' AND ${STANDS})
       ORDER BY id`,
    )
    .all(root, id)

/** Gives the draft to another conversation. The journal of its old one is about to go, so its syncs are made final. */
export function handDraftOver(db: Database, id: string, conversationId: string): void {
  db.sql(`DELETE FROM draft_syncs WHERE draft_id = ? AND NOT ${STANDS}`).run(id)
  db.sql('UPDATE draft_syncs SET turn_id = NULL WHERE draft_id = ?').run(id)
  db.sql('UPDATE drafts SET conversation_id = ? WHERE id = ?').run(conversationId, id)
}
