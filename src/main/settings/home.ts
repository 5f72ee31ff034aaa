import { mkdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { messageOf, UsageError } from '@shared/errors'

/** Where the settings, the database and everything else of the user's Outrigger lie. */
export function homeFolder(): string {
  const { OUTRIGGER_HOME, APPDATA, XDG_CONFIG_HOME } = process.env
  if (OUTRIGGER_HOME) return resolve(OUTRIGGER_HOME)
  if (process.platform === 'win32') return join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Outrigger')
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Outrigger')
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'outrigger')
}

/** Makes the folder, readable by the user alone, and returns its real path. */
export function ensureHome(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return realpathSync.native(folder)
  } catch (error) {
    throw new UsageError('error.home', { folder, cause: messageOf(error) })
  }
}
