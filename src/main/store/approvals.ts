// What the user has approved. It is kept here, since anything in the project could be written by the model.
import type { Database } from './database'

export function setApproval(db: Database, root: string, path: string, digest: string): void {
  db.sql('INSERT OR REPLACE INTO approvals SELECT id, ?, ? FROM projects WHERE root = ?').run(path, digest, root)
}

export const approvedDigest = (db: Database, root: string, path: string): string | undefined =>
  db
    .sql<string>('SELECT digest FROM approvals JOIN projects ON id = project_id WHERE root = ? AND path = ?')
    .pluck()
    .get(root, path)
