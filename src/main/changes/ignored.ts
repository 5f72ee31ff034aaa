// Tells which changed paths git ignores, and so neither a commit nor a draft's application takes along.
import { dirname, join, relative } from 'node:path'
import { attempt } from '@shared/errors'
import { git } from '../workspace/git'
import { gitRootOf, isWithin } from '../workspace/paths'
import { isIgnoredFile, rulesAbove, withRulesOf, type IgnoreRules } from '../workspace/search/gitignore'
import { trackedPaths } from './checkpoint/repository'

/** The paths that the ignore files under `top` name, or git's own lists of exclusions, unless git tracks them. */
export async function ignoredAmong(top: string, paths: string[]): Promise<Set<string>> {
  const ignored = new Set<string>()
  const chains = new Map<string, IgnoreRules>()
  const repositoryOf = (path: string): string => {
    const repository = gitRootOf(dirname(path))
    return repository !== undefined && isWithin(top, repository) ? repository : ''
  }
  for (const [repository, members] of Map.groupBy(paths, repositoryOf)) {
    const untracked = members.filter((path) => !(repository && trackedPaths(repository).has(path)))
    for (const path of untracked) {
      const folder = dirname(path)
      if (!chains.has(folder)) chains.set(folder, attempt(() => withRulesOf(folder, rulesAbove(folder, top))) ?? [])
      const chain = (chains.get(folder) ?? []).filter((rules) => isWithin(top, rules.folder))
      if (isIgnoredFile(chain, path)) ignored.add(path)
    }
    if (!repository || untracked.length === 0) continue
    const input = untracked.map((path) => `./${relative(repository, path)}\0`).join('')
    // Git exits with 1 if it ignores none of them.
    const listed = await git(repository, ['check-ignore', '--stdin', '-z'], AbortSignal.timeout(5000), input).catch(
      () => '',
    )
    for (const name of listed.split('\0').filter(Boolean)) ignored.add(join(repository, name))
  }
  return ignored
}
