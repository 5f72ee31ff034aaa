import { existsSync } from 'node:fs'
import { basename, sep } from 'node:path'
import type { Project } from '@shared/conversation'
import type { Database } from './database'

type Row = Omit<Project, 'name'>
const COLUMNS = 'id, root, opened_at AS openedAt'
const projectOf = (row: Row): Project => ({ ...row, name: basename(row.root) || row.root })

export interface Identity {
  /** Stays the same through a rename, and a move on one disk. */
  folder: string
  /** The same for all worktrees of a repository. */
  repository?: string
  /** The same for a copy of a repository, as a move to another disk makes one. */
  lineage?: string
}

type Known = Record<keyof Identity, string | null> & { id: number; root: string; memoryId: number | null }

/** Its conversations, and what undo knows of its files, follow a project. Trust and rules stay with the old path. */
function move(db: Database, { id, root: from }: Known, to: string): void {
  const prefix = (root: string): string => JSON.stringify(root + sep).slice(0, -1)
  db.sql(
    `UPDATE journal SET steps = replace(steps, ?, ?) WHERE turn_id IN
       (SELECT turns.id FROM turns JOIN conversations ON conversations.id = conversation_id WHERE project_id = ?)`,
  ).run(prefix(from), prefix(to), id)
  db.sql('UPDATE conversations SET root = ? WHERE project_id = ?').run(to, id)
  db.sql('UPDATE projects SET root = ? WHERE id = ?').run(to, id)
}

export function touchProject(db: Database, root: string, { folder, repository, lineage }: Identity): Project {
  return db.write(() => {
    const related = db
      .sql<Known>(
        `SELECT id, root, folder, repository, lineage, memory_id AS memoryId FROM projects
         WHERE root = ? OR folder = ? OR repository = ? OR lineage = ? ORDER BY opened_at DESC`,
      )
      .all(root, folder, repository, lineage)
    const others = related.filter((known) => known.root !== root)
    const moved = others.find((known) => known.folder === folder)
    if (moved && others.length === related.length) move(db, moved, root)
    const sameRepository = others.find((known) => known.repository === repository || !existsSync(known.root))

    const row = db
      .sql<Row>(
        `INSERT INTO projects (root, opened_at, folder, repository, lineage) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT (root) DO UPDATE SET opened_at = excluded.opened_at, folder = excluded.folder,
           repository = excluded.repository, lineage = excluded.lineage
         RETURNING ${COLUMNS}`,
      )
      .get(root, Date.now(), folder, repository, lineage) as Row
    // The path may have been opened before the repository came to it. Notes that it has by now are kept.
    db.sql(
      `UPDATE projects SET memory_id = coalesce(?, memory_id, id)
       WHERE id = ? AND NOT EXISTS (SELECT 1 FROM notes WHERE owner = memory_id)`,
    ).run(sameRepository?.memoryId, row.id)
    return projectOf(row)
  })
}

export const listProjects = (db: Database): Project[] =>
  db.sql<Row>(`SELECT ${COLUMNS} FROM projects ORDER BY opened_at DESC, id DESC`).all().map(projectOf)

export const rootOf = (db: Database, id: number): string =>
  db.sql<string>('SELECT root FROM projects WHERE id = ?').pluck().get(id) ?? ''
