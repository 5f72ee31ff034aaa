// Finds the secrets and protected paths that exist now. A mount takes a path, never a pattern.
import { realpathSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as yieldTurn } from 'node:timers/promises'
import { attempt } from '@shared/errors'
import type { Confinement } from '../../api/commands'
import { PROTECTED_IN_PROJECT } from '../../policy/sensitive'

export interface Survey {
  secrets: string[]
  guarded: string[]
}

/** All of `.outrigger` is read-only, so that no placeholder ever stands for a settings file. */
export const GUARDED_NAMES = [...new Set(PROTECTED_IN_PROJECT.map((name) => name.replace(/\/.*/, '')))]
/** Published packages: most of a project's files, whose `.pem` files are certificates that programs need. */
const PACKAGE_FOLDERS = ['node_modules', 'site-packages']
const FILES_AT_A_TIME = 200

export async function survey(confinement: Confinement, signal: AbortSignal): Promise<Survey> {
  const [secrets, guarded] = [new Set<string>(), new Set<string>()]

  async function walk(folder: string, { deep }: { deep: boolean }): Promise<void> {
    signal.throwIfAborted()
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
    for (const [index, entry] of entries.entries()) {
      if (index % FILES_AT_A_TIME === FILES_AT_A_TIME - 1) await yieldTurn()
      const path = join(folder, entry.name)
      const name = entry.name.toLowerCase()
      if (GUARDED_NAMES.includes(name)) guarded.add(path)
      if (entry.isDirectory()) {
        if (deep && name !== '.git' && !PACKAGE_FOLDERS.includes(name)) await walk(path, { deep })
        continue
      }
      const file = entry.isFile() ? path : attempt(() => statSync(path).isFile() && realpathSync.native(path))
      if (file && confinement.isSecret(file)) secrets.add(file)
    }
  }

  const real = (path: string): string => attempt(() => realpathSync.native(path)) ?? path
  for (const folder of confinement.project) await walk(folder, { deep: true })
  for (const folder of [real(homedir()), ...confinement.writable]) {
    if (!confinement.project.includes(folder)) await walk(folder, { deep: false })
  }
  await walk(real(join(homedir(), '.ssh')), { deep: true })
  return { secrets: [...secrets, real(join(homedir(), '.gnupg'))], guarded: [...guarded] }
}
