// Automatic copies of the database, in the home's `backups`.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { suspicionFile, type Database } from './database'

const HOUR_MS = 60 * 60 * 1000
const INTERVAL_MS = 6 * HOUR_MS
const KEPT = 4

export const backupFolder = (home: string): string => join(home, 'backups')

function filesOf(home: string, ending: string): { file: string; madeAt: number }[] {
  const folder = backupFolder(home)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith('outrigger-') && name.endsWith(ending))
    .flatMap((name) => {
      // Another process may have just removed it.
      const stats = statSync(join(folder, name), { throwIfNoEntry: false })
      return stats ? { file: join(folder, name), madeAt: stats.mtimeMs } : []
    })
    .sort((a, b) => b.madeAt - a.madeAt)
}

/** Latest first. */
export const listBackups = (home: string): ReturnType<typeof filesOf> => filesOf(home, '.db')

/** Fit for a file's name on every system. */
export const timeStamp = (): string => new Date().toISOString().replaceAll(/[:.]/g, '-')

export async function backUpIfDue(db: Database, home: string): Promise<void> {
  const [latest] = listBackups(home)
  const isDue = !latest || Math.abs(Date.now() - latest.madeAt) > INTERVAL_MS
  // Copies of a damaged database would push out the good ones.
  if (!isDue || existsSync(suspicionFile(home))) return
  mkdirSync(backupFolder(home), { recursive: true, mode: 0o700 })
  const file = join(backupFolder(home), `outrigger-${timeStamp()}.db`)
  const partial = `${file}.${crypto.randomUUID()}.part`
  try {
    await db.copyTo(partial)
    renameSync(partial, file)
  } finally {
    rmSync(partial, { force: true })
  }
  const abandoned = filesOf(home, '.part').filter(({ madeAt }) => Date.now() - madeAt > HOUR_MS)
  for (const old of [...listBackups(home).slice(KEPT), ...abandoned]) rmSync(old.file, { force: true })
}
