import { dirname } from 'node:path'
import type { Search } from '../../api/search'
import { lstatIfPresent, showPath } from '../paths'
import { searchLines } from './lines'
import { replaceInFiles } from './replace'
import { openScope, pathsIn, type Searcher } from './scope'

export function createSearch(searcher: Searcher): Search {
  return {
    async paths(given) {
      const scope = await openScope(searcher, given)
      const paths = (await pathsIn(scope, ['--files'])).filter(scope.matchesGlob)
      return { paths: paths.map((path) => showPath(searcher.stage.root, path)).sort(), leftOut: scope.leftOut() }
    },
    lines: (query, context) => searchLines(searcher, query, context),
    gitDiff: async (path, base) => (await import('../git-diff')).gitDiff(searcher, path, base),
    replace: (query, replacement) => replaceInFiles(searcher, query, replacement),
  }
}

/** Whether a file that git does not ignore was written, made or removed after `time`. It walks the project. */
export async function changedSince(searcher: Searcher, time: number): Promise<boolean> {
  const { root } = searcher.stage
  const files = await pathsIn(await openScope(searcher, { path: root, includeIgnored: false }), ['--files'])
  return [...new Set([root, ...files.map(dirname), ...files])].some(
    (path) => (lstatIfPresent(path)?.ctimeMs ?? Infinity) > time,
  )
}
