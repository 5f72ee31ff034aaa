// By what a project is known again at another path. It only reads, and starts no git.
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readStart } from '../base/read-start'
import type { Identity } from '../store/projects'
import { commonFolderOf, gitFolderOf, pathNamedIn } from './git-folders'
import { gitRootOf, lstatIfPresent, showPath } from './paths'

/** A rename keeps all three. The time of birth tells apart a new folder that was given a freed number. */
function stampOf(folder: string): string {
  const { dev, ino, birthtimeNs } = statSync(folder, { bigint: true })
  return `${dev}:${ino}:${birthtimeNs}`
}

function firstLine(file: string): string | undefined {
  if (!lstatIfPresent(file)?.isFile()) return undefined
  return readStart(file, 4096).toString().split(/\r?\n/, 1)[0]
}

/** The git folder that all worktrees share. A `.git` file can name any, so that one must name it back. */
function provenCommonFolder(top: string): string | undefined {
  const entry = join(top, '.git')
  if (lstatIfPresent(entry)?.isDirectory()) return entry
  const own = gitFolderOf(top)
  const common = commonFolderOf(own)
  return pathNamedIn(join(own, 'gitdir'), own) === entry && common === dirname(dirname(own)) ? common : undefined
}

export function identityOf(root: string): Identity {
  const folder = stampOf(root)
  try {
    const top = gitRootOf(root)
    const common = top && provenCommonFolder(top)
    if (!common) return { folder }
    const within = (stamp?: string): string | undefined => stamp && `${stamp} ${showPath(top, root)}`
    return { folder, repository: within(stampOf(common)), lineage: within(firstLine(join(common, 'logs', 'HEAD'))) }
  } catch {
    // A repository that cannot be read is a folder like any other.
    return { folder }
  }
}
