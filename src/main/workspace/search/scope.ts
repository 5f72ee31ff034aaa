import { basename, dirname, join, relative, sep } from 'node:path'
import picomatch from 'picomatch'
import type { LeftOut, SearchScope } from '../../api/search'
import { gitRootOf, showPath } from '../paths'
import { locate, missing, type Stage } from '../stage'
import { specialFile } from '../write/state'
import { hidesAllOf, rulesAbove } from './gitignore'
import { listPaths, type Run } from './ripgrep'

export interface Searcher {
  stage: Stage
  signal: AbortSignal
  /** Whether the content of a file found under the searched path `top` may reach the model. */
  mayShow(path: string, top: string): boolean
}

/** Where one search looks. */
export interface Scope {
  top: string
  /** A run of ripgrep over the scope. */
  run(args: string[]): Run
  /** A run of ripgrep over `input`. */
  runOn(input: Buffer, args: string[]): Run
  /** The absolute form of a path that ripgrep printed. */
  resolve(printed: string): string
  matchesGlob(path: string): boolean
  /** Matches the glob, and may be shown. */
  admits(path: string): boolean
  leftOut(): LeftOut
}

/** Matched here, since a glob given to ripgrep would override the .gitignore files. */
function globMatcher(glob: string, root: string, folder: string): (path: string) => boolean {
  const negated = /^!(?!\()/.test(glob)
  const pattern = glob.slice(Number(negated)).replace(/^\.\//, '').replace(/\/$/, '/**')
  const matches = picomatch(pattern, { dot: true })
  const slashed = (path: string): string => path.split(sep).join('/')
  const namesOf = (path: string): string[] =>
    pattern.includes('/') ? [relative(folder, path), showPath(root, path), path].map(slashed) : [basename(path)]
  return (path) => namesOf(path).some((name) => matches(name)) !== negated
}

function ignoreArgs(root: string, folder: string): string[] {
  const inRepository = gitRootOf(folder) !== undefined
  const above = rulesAbove(folder, root)
  const dropsOuterRules = hidesAllOf(above, folder) || (!inRepository && above.length === 0)
  return [
    '--no-ignore-dot',
    ...(inRepository ? [] : ['--no-require-git']),
    ...(dropsOuterRules ? ['--no-ignore-parent'] : []),
  ]
}

export function openScope(
  { stage, signal, ...searcher }: Searcher,
  { path, glob, includeIgnored }: SearchScope,
): Scope {
  const top = locate(stage, path)
  if (top.kind === 'absent') throw missing(top)
  if (top.kind === 'special') throw specialFile(top.shown)
  const isFolder = top.kind === 'folder'
  const cwd = isFolder ? top.path : dirname(top.path)
  const walk = ['--hidden', '--glob=!.git', ...(includeIgnored ? ['--no-ignore'] : ignoreArgs(stage.root, cwd))]
  const matchesGlob = glob ? globMatcher(glob, stage.root, cwd) : () => true
  const problems: string[] = []
  const verdicts = new Map<string, boolean>()

  return {
    top: top.path,
    run: (args) => ({
      cwd,
      signal,
      problems,
      args: [...walk, ...args, '--', isFolder ? '.' : `./${basename(top.path)}`],
    }),
    runOn: (input, args) => ({
      cwd: stage.root,
      signal,
      problems,
      input,
      args: ['--text', '--encoding=none', ...args, '-'],
    }),
    resolve: (printed) => join(cwd, printed),
    matchesGlob,
    admits(found) {
      if (!verdicts.has(found) && matchesGlob(found)) verdicts.set(found, searcher.mayShow(found, top.path))
      return verdicts.get(found) ?? false
    },
    leftOut: () => ({
      withheld: [...verdicts.values()].filter((shown) => !shown).length,
      unreadable: [...new Set(problems)],
    }),
  }
}

export const pathsIn = async (scope: Scope, args: string[]): Promise<string[]> =>
  (await listPaths(scope.run(args))).map((printed) => scope.resolve(printed))

/**
 * The files that ripgrep's own search could misjudge because they are not UTF-8. They are decoded and searched
 * again. Plain ASCII is the same in all of them, so such a query needs none.
 */
export async function legacyFiles(
  scope: Scope,
  { query, regex }: { query: string; regex: boolean },
): Promise<string[]> {
  const mayNeedOtherLetters = /[^\0-\x7f]/.test(query) || (regex && /\\[pPxu]/.test(query))
  // A dot matches only valid UTF-8.
  return mayNeedOtherLetters ? pathsIn(scope, ['--files-with-matches', '--invert-match', '--regexp=^.*$']) : []
}
