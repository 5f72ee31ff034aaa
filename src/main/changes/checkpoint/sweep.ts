// Keeps the store within its limit: whatever was last needed longest ago goes first.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Database } from '../../store/database'
import { KEPT, SNAPSHOTS } from './store-layout'

/** Room to spare, so that the next turn does not sweep again. */
const TARGET_SHARE = 0.9

const hashesIn = (text: string): string[] => text.match(/\b[\da-f]{64}\b/g) ?? []

/** What was kept before a removal has its own time limit. So has a file that is only a second name for one of those. */
function listStore(folder: string) {
  const groups = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name !== KEPT,
  )
  return ['', ...groups.map(({ name }) => name)].flatMap((group) =>
    readdirSync(join(folder, group)).flatMap((name) => {
      const path = join(folder, group, name)
      const isSnapshot = group === SNAPSHOTS
      const stats = statSync(path, { throwIfNoEntry: false })
      if (!stats?.isFile() || (stats.nlink > 1 && !isSnapshot)) return []
      return { path, hash: group + name, isSnapshot, size: stats.size, usedAt: stats.mtimeMs }
    }),
  )
}

/** Returns the size that is left. The latest turn that changed files, and open reviews, stay whatever the limit. */
export function sweep(db: Database, folder: string, limitBytes: number): number {
  const files = listStore(folder)
  let total = files.reduce((sum, { size }) => sum + size, 0)
  // A command or a commit under way needs bytes that nothing names yet.
  if (total <= limitBytes || db.sql('SELECT 1 FROM journal WHERE owner IS NOT NULL').get()) return total

  const byHash = new Map(files.map((file) => [file.hash, file]))
  function use(text: string, at: number): void {
    for (const file of hashesIn(text).map((hash) => byHash.get(hash))) if (file) file.usedAt = Math.max(file.usedAt, at)
  }
  for (const { path, isSnapshot, usedAt } of files) if (isSnapshot) use(readFileSync(path, 'utf8'), usedAt)
  const uses = db.sql<{ text: string; at: number }>(
    'SELECT steps AS text, created_at AS at FROM journal UNION ALL SELECT body, 9e99 FROM reviews',
  )
  for (const { text, at } of uses.iterate()) use(text, at)
  const latest = db.sql<{ at: number | null }>(
    `SELECT min(created_at) AS at FROM journal
     WHERE turn_id = (SELECT turn_id FROM journal WHERE steps != '[]' ORDER BY id DESC LIMIT 1)`,
  )
  const keptSince = latest.get()?.at ?? Date.now()

  // A snapshot goes before the first of its files, since a scan trusts that all of them are there.
  files.sort((a, b) => a.usedAt - b.usedAt || Number(b.isSnapshot) - Number(a.isSnapshot))
  for (const { path, size, usedAt } of files) {
    if (total <= limitBytes * TARGET_SHARE || usedAt >= keptSince) break
    rmSync(path, { force: true })
    total -= size
  }
  return total
}
