// Finds the git repository around a folder, without starting git.
import { lstatSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join, sep } from 'node:path'
import { attempt } from '@shared/errors'
import { listFolder, nativePath } from './file-names'

/** Git looks past an empty `.git`, such as the one that stands in a folder while a sandboxed command runs there. */
function hasGitEntry(folder: string): boolean {
  const entry = join(folder, '.git')
  const stats = attempt(() => lstatSync(nativePath(entry), { throwIfNoEntry: false }))
  return stats !== undefined && (!stats.isDirectory() || attempt(() => listFolder(entry).length) !== 0)
}

/** Lists `folder` and each one above it, up to its repository's top. Empty if there is none below `ceiling`. */
export function foldersUpToRepository(folder: string, ceiling = ''): string[] {
  const folders: string[] = []
  for (let next = folder; next.length > ceiling.length && next !== folders.at(-1); next = dirname(next)) {
    folders.push(next)
    if (hasGitEntry(next)) return folders
    if (!isAbsolute(next)) break
  }
  return []
}

/** The project, and the folders above it in its repository. A repository of the whole home is no monorepo. */
export function monorepoFolders(root: string, ceiling?: string): string[] {
  const folders = foldersUpToRepository(root, ceiling)
  const top = folders.at(-1)
  if (top === undefined || top === root) return [root]
  const home = attempt(() => realpathSync.native(homedir())) ?? homedir()
  return join(home, sep).startsWith(join(top, sep)) ? [root] : folders
}
