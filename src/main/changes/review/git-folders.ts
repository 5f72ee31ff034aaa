// A repository's own data is one row of an undo or a revert: its files mean nothing apart, and there are thousands.
import { resolve } from 'node:path'
import type { Change, ChangeSet } from '../../api/files'
import { showPath } from '../../workspace/paths'

const GIT_FOLDER = /^(?:.*?\/)??\.git(?:-set-aside[^/]*)?(?=\/|$)/s

/** The changes at or under each git folder, by its real path. */
export type GitFolders = Map<string, ChangeSet>

/** The outermost git folder that is or holds `path`. Both are as in a `FileDiff`. */
export const gitFolderOf = (path: string): string | undefined => GIT_FOLDER.exec(path)?.[0]

/** The `.git` of a worktree or a submodule is an ordinary file. */
const isLoneFile = (folder: string, { path, before, after }: Change): boolean =>
  path === folder && [before, after].every(({ kind }) => kind !== 'folder' && kind !== 'opaque')

/** `shown` has one change in place of all those of a git folder. */
export function collapseGitFolders(root: string, changes: ChangeSet): { shown: ChangeSet; gitFolders: GitFolders } {
  const shown: ChangeSet = []
  const gitFolders: GitFolders = new Map()
  for (const [name, members] of Map.groupBy(changes, ({ path }) => gitFolderOf(showPath(root, path)))) {
    const folder = name && resolve(root, name)
    if (!folder || members.every((change) => isLoneFile(folder, change))) {
      for (const change of members) shown.push(change)
      continue
    }
    const own = members.find(({ path }) => path === folder)
    shown.push(own ?? { path: folder, before: { kind: 'folder' }, after: { kind: 'folder' } })
    gitFolders.set(folder, members)
  }
  return { shown, gitFolders }
}
