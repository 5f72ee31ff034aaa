// What the user has granted: trust, `Always allow` rules and approvals of documents.
// Trust and rules belong to a folder's real path, never to a project's id.
import type { Rule, SavedRule } from '@shared/trust'
import type { Database } from './database'

export const trustedDigest = (db: Database, root: string): string | undefined =>
  db.sql<{ digest: string }>('SELECT digest FROM trust WHERE root = ?').get(root)?.digest

export function setTrustedDigest(db: Database, root: string, digest?: string): void {
  if (digest === undefined) db.sql('DELETE FROM trust WHERE root = ?').run(root)
  else db.sql('INSERT OR REPLACE INTO trust (root, digest) VALUES (?, ?)').run(root, digest)
}

export const listRules = (db: Database, root: string): SavedRule[] =>
  db.sql<SavedRule>('SELECT id, kind, text FROM rules WHERE root = ? ORDER BY id').all(root)

export function addRules(db: Database, root: string, rules: Rule[]): void {
  const insert = db.sql('INSERT OR IGNORE INTO rules (root, kind, text) VALUES (?, ?, ?)')
  db.write(() => {
    for (const { kind, text } of rules) if (text.trim()) insert.run(root, kind, text.trim())
  })
}

export function deleteRule(db: Database, root: string, id: number): void {
  db.sql('DELETE FROM rules WHERE root = ? AND id = ?').run(root, id)
}

/** An approval is kept in the database, since the model could write anything that lies in the project. */
export function setApproval(db: Database, root: string, path: string, digest: string): void {
  db.sql('INSERT OR REPLACE INTO approvals SELECT id, ?, ? FROM projects WHERE root = ?').run(path, digest, root)
}

export const approvedDigest = (db: Database, root: string, path: string): string | undefined =>
  db
    .sql<string>('SELECT digest FROM approvals JOIN projects ON id = project_id WHERE root = ? AND path = ?')
    .pluck()
    .get(root, path)
