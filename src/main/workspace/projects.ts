import { accessSync, constants, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { codeOf, messageOf, UsageError } from '@shared/errors'
import { lstatIfPresent, realPath, upwards } from './paths'

export function realFolder(folder: string): string {
  let real: string
  try {
    real = realpathSync.native(folder)
    accessSync(real, constants.R_OK)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new UsageError('error.noFolder', { folder })
    throw new UsageError('error.unreadableFolder', { folder, cause: messageOf(error) })
  }
  if (!statSync(real).isDirectory()) throw new UsageError('error.notAFolder', { folder })
  return real
}

/** The user's home and the file system's root would claim every folder under them, so neither counts. */
export function findProjectRoot(folder: string, knownRoots: string[]): string {
  const start = realFolder(folder)
  const home = realPath(start, homedir())
  const isRoot = (candidate: string): boolean =>
    knownRoots.includes(candidate) || lstatIfPresent(join(candidate, '.git')) !== undefined
  return (
    upwards(start).find((candidate) => candidate !== home && candidate !== dirname(candidate) && isRoot(candidate)) ??
    start
  )
}
