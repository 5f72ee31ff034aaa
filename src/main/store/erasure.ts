// Removes every trace of deleted conversations. The deletion records an erasure in its own transaction, and each step
// here can be repeated, so any process can finish what a crash or a busy database held up.
import { rmSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { lockBackups, replaceBackups } from './backups'
import { filesOfConversation, outputFolder } from './conversation-files'
import type { Database } from './database'

/**
 * `zeroed`: its files, index terms and backups are gone, and its rows are overwritten. SQLite may still have left a copy
 * of a row where it once lay, until the file is `rewritten`.
 */
const STAGE = { zeroed: 1, rewritten: 2 }
/** Other writers wait while the file is rewritten. Up to this size they hardly notice. */
const QUICK_REWRITE_BYTES = 32 * 1024 * 1024
const MERGE = { pages: 200, pauseMs: 10 }

/** Call it in the transaction that deletes the conversation, while its entries are still there. */
export function recordErasure(db: Database, home: string, conversationId: string): void {
  // A fork has copies of entries, under the same turns, and so shares their saved output.
  const outputs = db
    .sql<{ path: string; isShared: number }>(
      `WITH own (id) AS (SELECT id FROM conversations WHERE id = @conversationId OR parent_id = @conversationId)
       SELECT body ->> 'fullOutput' AS path, max(conversation_id NOT IN own) AS isShared FROM entries
       WHERE turn_id IN (SELECT turn_id FROM entries WHERE conversation_id IN own) AND path IS NOT NULL GROUP BY path`,
    )
    .all({ conversationId })
  const files = new Set(filesOfConversation(home, conversationId))
  for (const { path, isShared } of outputs) {
    const file = join(outputFolder(home), basename(path))
    if (isShared) files.delete(file)
    // An extension may name any file as its full output.
    else if (file === path) files.add(file)
  }
  db.sql('INSERT INTO erasures (conversation_id, files) VALUES (?, ?)').run(
    conversationId,
    JSON.stringify([...files].map((file) => relative(home, file))),
  )
}

export const hasErasures = (db: Database): boolean => db.sql('SELECT 1 FROM erasures').get() !== undefined

/** Later conversations were told its title, which is the start of its first message, on a line that opens with its id. */
function removeFromWakings(db: Database, conversationId: string): void {
  const wakings = db.sql<{ id: number; body: string }>(
    `SELECT id, body FROM entries
     WHERE instr(body, ?) AND (body ->> 'source' = 'memory' OR body ->> 'name' = 'memory_wake')`,
  )
  const withoutLine = (_key: string, value: unknown): unknown =>
    typeof value === 'string'
      ? value
          .split('\n')
          .filter((line) => !line.startsWith(conversationId))
          .join('\n')
      : value
  for (const { id, body } of wakings.all(conversationId))
    db.sql('UPDATE entries SET body = ? WHERE id = ?').run(JSON.stringify(JSON.parse(body, withoutLine)), id)
}

/** FTS5 only marks an entry as deleted. Its terms go when the segments are merged, here in short transactions. */
async function mergeIndex(db: Database): Promise<void> {
  const changes = db.sql<number>('SELECT total_changes()').pluck()
  const merge = db.sql(`INSERT INTO history_index (history_index, rank) VALUES ('merge', -${MERGE.pages})`)
  for (;;) {
    const before = changes.get() ?? 0
    db.write(() => merge.run())
    // The statement itself counts as one change.
    if ((changes.get() ?? 0) - before < 2) return
    await sleep(MERGE.pauseMs)
  }
}

const sizeOf = (db: Database): number =>
  db.sql<number>('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size').pluck().get() ?? 0

/** Says whether all that can be done now is done. A large database is rewritten only with `mayBlock`. */
export async function erase(db: Database, home: string, mayBlock: boolean): Promise<boolean> {
  const stage = mayBlock || sizeOf(db) <= QUICK_REWRITE_BYTES ? STAGE.rewritten : STAGE.zeroed
  const unlock = lockBackups(home, 0)
  try {
    const due = db
      .sql<{ id: number; conversationId: string; files: string }>(
        'SELECT id, conversation_id AS conversationId, files FROM erasures WHERE stage < ?',
      )
      .all(stage)
    if (due.length > 0) {
      for (const file of due.flatMap(({ files }) => JSON.parse(files) as string[]))
        rmSync(join(home, file), { force: true })
      for (const { conversationId } of due) removeFromWakings(db, conversationId)
      await mergeIndex(db)
      if (stage === STAGE.rewritten) db.sql('VACUUM').run()
      replaceBackups(db, home)
      for (const { id } of due) db.sql('UPDATE erasures SET stage = ? WHERE id = ?').run(stage, id)
    }
    if (!db.emptyLog()) return false
    db.sql('DELETE FROM erasures WHERE stage = ?').run(STAGE.rewritten)
    return true
  } finally {
    unlock()
  }
}
