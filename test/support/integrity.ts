import fs from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'

/** SQLite's verdict on the home's database. It checks a copy, so that replaying the log is still left to the product. */
export function integrityOf({ home, base }) {
  const folder = fs.mkdtempSync(join(base, 'check-'))
  for (const name of fs.readdirSync(home).filter((name) => /^outrigger\.db(-wal)?$/.test(name)))
    fs.copyFileSync(join(home, name), join(folder, name))
  const copy = new Sqlite(join(folder, 'outrigger.db'), { fileMustExist: true })
  try {
    return copy.pragma('integrity_check', { simple: true })
  } finally {
    copy.close()
    fs.rmSync(folder, { recursive: true })
  }
}
