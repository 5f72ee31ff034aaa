// The index catches up before a search, so that a turn pays nothing for it. Entries never change and their ids only grow.
import { setCounter, type Database } from '../database'
import { indexedText } from '../search/terms'
import { bodyOf, searchableText } from './text'

const WATERMARK = 'history_indexed'
/** Small enough that another writer hardly waits. */
const BATCH = { entries: 500, characters: 250_000 }

const watermarkOf = (db: Database): number =>
  db.sql<number>('SELECT value FROM counters WHERE name = ?').pluck().get(WATERMARK) ?? 0

/** Indexes the next few entries. False when there were none. */
export function indexMore(db: Database, recalling: string[]): boolean {
  const next = db.sql<{ id: number; body: string }>('SELECT id, body FROM entries WHERE id > ? ORDER BY id LIMIT 1')
  const insert = db.sql('INSERT INTO history_index (rowid, terms) SELECT id, ? FROM entries WHERE id = ?')
  const start = watermarkOf(db)
  const batch: { id: number; terms: string }[] = []
  let end = start
  let characters = 0
  while (batch.length < BATCH.entries && characters < BATCH.characters) {
    const row = next.get(end)
    if (!row) break
    const terms = indexedText(searchableText(bodyOf(row.body), recalling))
    batch.push({ id: row.id, terms })
    end = row.id
    characters += terms.length
  }
  if (batch.length === 0) return false

  // The terms were cut without the lock: since then another process may have indexed these entries, or deleted them.
  db.write(() => {
    if (watermarkOf(db) !== start) return
    for (const { id, terms } of batch) if (terms) insert.run(terms, id)
    setCounter(db, WATERMARK, end)
  })
  return true
}
