// Checks what Outrigger keeps in its home: the database, the room on the disk, and the log.
import { appendFile, lstat, mkdir, readdir, statfs, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Finding } from '@shared/channels/doctor'
import { causeOf } from '@shared/errors'
import type { Core } from '../app/core'
import { listBackups } from '../store/backups'
import { DamagedDatabase, databaseFile, openDatabase, suspicionFile } from '../store/database'
import { logFile } from '../store/log'
import { DRAFTS } from '../workspace/draft-places'
import { finding, type Subject } from './finding'

const FREE_BYTES = { error: 50e6, warning: 1e9 }

const sizeText = (bytes: number): string =>
  bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`

function isSound(home: string): boolean {
  const db = openDatabase(home)
  try {
    return db.sql<string>('PRAGMA quick_check(1)').pluck().get() === 'ok'
  } catch (error) {
    if (error instanceof DamagedDatabase) return false
    throw error
  } finally {
    db.close()
  }
}

export async function checkDatabase({ home, core, failure }: Subject): Promise<Finding[]> {
  if (failure) return [{ level: 'error', text: failure }]
  const file = databaseFile(home)
  if (!isSound(home)) {
    await writeFile(suspicionFile(home), '')
    return [finding('error', 'doctor.database.damaged', { file }, 'doctor.database.damaged.fix')]
  }
  const [backup] = listBackups(home)
  return [
    ...(core?.recovered ?? []).map((text): Finding => ({ level: 'warning', text })),
    finding('ok', 'doctor.database.ok', { file, size: sizeText(await sizeOf(file)) }),
    backup
      ? finding('ok', 'doctor.database.backup', { date: new Date(backup.madeAt).toLocaleString('sv') })
      : finding('info', 'doctor.database.noBackup'),
  ]
}

/** Follows no link. What vanishes meanwhile counts as nothing. */
async function sizeOf(path: string, except?: string): Promise<number> {
  if (path === except) return 0
  const stats = await lstat(path).catch(() => undefined)
  if (!stats?.isDirectory()) return stats?.size ?? 0
  const names = await readdir(path).catch(() => [])
  const sizes = await Promise.all(names.map((name) => sizeOf(join(path, name), except)))
  return sizes.reduce((sum, size) => sum + size, 0)
}

export async function checkDisk(home: string, core?: Core): Promise<Finding[]> {
  const disk = await statfs(home).catch(() => undefined)
  if (!disk) return [finding('error', 'doctor.disk.unreadable', { home }, 'doctor.disk.unreadable.fix')]
  const store = await core?.storeUse()
  const free = disk.bavail * disk.bsize
  const level = free < FREE_BYTES.error ? 'error' : free < FREE_BYTES.warning ? 'warning' : 'ok'
  // Drafts can hold millions of files, and share some with their projects, so they have a measure of their own.
  const drafts = core ? await Promise.all(core.drafts.list().map(({ id }) => core.drafts.measure(id))) : []
  const draftBytes = drafts.reduce((sum, size) => sum + size, 0)
  const values = {
    home,
    size: sizeText(draftBytes + (await sizeOf(home, core && join(home, DRAFTS)))),
    free: sizeText(free),
  }
  const findings = [finding(level, 'doctor.disk.use', values, level === 'ok' ? undefined : 'doctor.disk.use.fix')]
  if (store)
    findings.push(finding('ok', 'doctor.disk.undo', { size: sizeText(store.bytes), limit: sizeText(store.limitBytes) }))
  if (drafts.length > 0) findings.push(finding('ok', 'doctor.disk.drafts', { size: sizeText(draftBytes) }))
  return findings
}

export async function checkLog(home: string): Promise<Finding[]> {
  const file = logFile(home)
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    await appendFile(file, '', { mode: 0o600 })
    return [{ level: 'ok', text: file }]
  } catch (error) {
    return [finding('warning', 'doctor.log.unwritable', { file, cause: causeOf(error) }, 'doctor.log.unwritable.fix')]
  }
}
