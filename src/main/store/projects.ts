import { basename } from 'node:path'
import type { Project } from '@shared/conversation'
import type { Database } from './database'

type Row = Omit<Project, 'name'>
const COLUMNS = 'id, root, opened_at AS openedAt'
const projectOf = (row: Row): Project => ({ ...row, name: basename(row.root) || row.root })

export function touchProject(db: Database, root: string): Project {
  const touch = db.sql<Row>(
    `INSERT INTO projects (root, opened_at) VALUES (?, ?)
     ON CONFLICT (root) DO UPDATE SET opened_at = excluded.opened_at RETURNING ${COLUMNS}`,
  )
  return projectOf(db.write(() => touch.get(root, Date.now()) as Row))
}

export const listProjects = (db: Database): Project[] =>
  db.sql<Row>(`SELECT ${COLUMNS} FROM projects ORDER BY opened_at DESC, id DESC`).all().map(projectOf)
