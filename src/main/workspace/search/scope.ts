import { basename, dirname, join, sep } from 'node:path'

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
  matchesGlob: (path: string) => boolean
  /** Matches the glob, and may be shown. */
  admits: (path: string) => boolean
  leftOut(): LeftOut
}

/** The model may spell a glob from the project's root or the searched folder, and a name in either Unicode form. */
function globArgs(glob: string, root: string, folder: string): string[] {
  const [, negation = '', pattern = ''] = /^(!?)(.*)$/s.exec(glob) ?? []
  const prefix = [`${folder.split(sep).join('/')}/`, `${showPath(root, folder)}/`, './'].find((start) =>
    pattern.startsWith(start),
  )
  const anchored = (prefix ? `/${pattern.slice(prefix.length)}` : pattern).replace(/\/$/, '/**')
  const spellings = [anchored, ...(prefix && prefix !== './' ? [pattern] : [])].flatMap((text) => [
    text,
    text.normalize('NFC'),
    text.normalize('NFD'),
  ])
  return [...new Set(spellings)].map((text) => `--glob=${negation}${text}`)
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

export async function openScope(searcher: Searcher, { path, glob, includeIgnored }: SearchScope): Promise<Scope> {
  const { stage, signal } = searcher
  const top = locate(stage, path)
  if (top.kind === 'absent') throw missing(top)
  if (top.kind === 'special') throw specialFile(top.shown)
  const isFolder = top.kind === 'folder'
  const cwd = isFolder ? top.path : dirname(top.path)
  const walk = ['--hidden', '--glob=!.git', ...(includeIgnored ? ['--no-ignore'] : ignoreArgs(stage.root, cwd))]
  const problems: string[] = []
  const run = (args: string[]): Run => ({
    cwd,
    signal,
    problems,
    args: [...args, ...walk, '--', isFolder ? '.' : `./${basename(top.path)}`],
  })
  const resolve = (printed: string): string => join(cwd, printed)
  // A glob overrides the .gitignore files, so it gets a walk of its own, and a file must turn up in both.
  const globbed = glob
    ? new Set((await listPaths(run(['--files', ...globArgs(glob, stage.root, cwd)]))).map(resolve))
    : undefined
  const matchesGlob = (found: string): boolean => globbed?.has(found) ?? true
  const verdicts = new Map<string, boolean>()

  return {
    top: top.path,
    run,
    runOn: (input, args) => ({ cwd, signal, problems, input, args: ['--text', '--encoding=none', ...args, '-'] }),
    resolve,
    matchesGlob,
    admits(found) {
      if (!verdicts.has(found) && matchesGlob(found)) verdicts.set(found, searcher.mayShow(found, top.path))
      return verdicts.get(found) ?? false
    },
    leftOut: () => ({
      withheld: [...verdicts.values()].filter((shown) => !shown).length,
      unreadable: [...new Set(problems)],
      globTookNothing: globbed?.size === 0,
    }),
  }
}

export const pathsIn = async (scope: Scope, args: string[]): Promise<string[]> =>
  (await listPaths(scope.run(args))).map((printed) => scope.resolve(printed))

/**
 * The files that ripgrep's own search could misjudge because they are not UTF-8. They are decoded and searched
 * again. ASCII is the same in all of them, so a query that can match nothing else needs none.
 */
export async function legacyFiles(
  scope: Scope,
  { query, regex }: { query: string; regex: boolean },
): Promise<string[]> {
  const mayNeedOtherLetters = /[^\0-\x7f]/.test(query) || (regex && /(?<!\\)\.|\[\^|\\[pPxuwWSD]/.test(query))
  // A dot matches only valid UTF-8.
  return mayNeedOtherLetters ? pathsIn(scope, ['--files-with-matches', '--invert-match', '--regexp=^.*$']) : []
}
