import { basename, dirname, join, sep } from 'node:path'
import { homedir } from 'node:os'
import { attempt } from '@shared/errors'
import { FILE_LIMIT } from '../../api/files'
import type { LeftOut, SearchQuery, SearchScope } from '../../api/search'
import { readStart } from '../../base/read-start'
import { textInDraft, type WorkFolder } from '../draft-paths'
import { gitRootOf, isWithin, realPath, showPath } from '../paths'
import { infoAt, locate, missing, type Stage } from '../stage'
import { detect } from '../text/encoding'
import { TEMPORARY_GLOB } from '../write/disk'
import { specialFile } from '../write/state'
import { hidesAllOf, rulesAbove } from './gitignore'
import { dependsOnEncoding } from './query'
import { findsAny, listPaths, type Run } from './ripgrep'

// From the model's glob to ripgrep's arguments.

/** Whether any file matches these arguments. */
type Exists = (args: string[]) => Promise<boolean>

/** The part of a name around brackets. It stops at what can set alternatives apart. */
const BRACKETED = /[^/{},]*\[[^/{},]*\][^/{},]*/g

const withSlashes = (path: string): string => path.split(sep).join('/')

/** Web frameworks name routes `[id]` and `[...slug]`. Brackets are a character class only where no name has them. */
async function escapeNames(pattern: string, exists: Exists): Promise<string> {
  const names = new Map<string, string>()
  for (const part of new Set(pattern.match(BRACKETED))) {
    if (part.includes('\\')) continue
    const escaped = part.replace(/[[\]]/g, '[$&]')
    const anywhere = `*${escaped}*`.replace(/\*+/g, '*')
    if (await exists([`--glob=${anywhere}`, `--glob=**/${anywhere}/**`])) names.set(part, escaped)
  }
  return pattern.replace(BRACKETED, (part) => names.get(part) ?? part)
}

/** The model may spell a glob from the home, the project's root or the searched folder, and a name in either Unicode form. */
async function globArgs(glob: string, { root, draft }: WorkFolder, folder: string, exists: Exists): Promise<string[]> {
  const [, negation = '', given = ''] = /^(!?)(.*)$/s.exec(glob) ?? []
  const expanded = given.replace(/^~(?=\/)/, () => withSlashes(realPath(root, homedir())))
  const pattern = draft ? textInDraft(draft, expanded) : expanded
  const absolute = `${withSlashes(folder)}/`
  const prefix = [absolute, `${showPath(root, folder)}/`, './'].find((start) => pattern.startsWith(start))
  const anchored = (prefix ? `/${pattern.slice(prefix.length)}` : pattern).replace(/\/$/, '/**')
  const spellings = [anchored]
  // The folder may hold another of its own name. Brackets in the prefix are that name, and no class.
  if (prefix && prefix !== './' && prefix !== absolute)
    spellings.push(prefix.replace(/[[\]]/g, '\\$&') + pattern.slice(prefix.length))
  const forms = new Set(spellings.flatMap((text) => [text, text.normalize('NFC'), text.normalize('NFD')]))
  return Promise.all([...forms].map(async (text) => `--glob=${negation}${await escapeNames(text, exists)}`))
}

const START_BYTES = 4096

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
  /** Whether the path matches the glob and may be shown. */
  admits: (path: string) => boolean
  /** `skipped` are files that the caller could not search, each with its cause. */
  leftOut(skipped?: string[]): LeftOut
}

export function ignoreArgs(root: string, folder: string): string[] {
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
  // Another agent's commit has copies of its files beside them for a moment. A replacement in one would fail the whole change.
  const excluded = ['--glob=!.git', `--glob=!${TEMPORARY_GLOB}`]
  const walk = ['--hidden', ...excluded, ...(includeIgnored ? ['--no-ignore'] : ignoreArgs(stage.root, cwd))]
  const problems: string[] = []
  const run = (args: string[]): Run => ({
    cwd,
    signal,
    problems,
    args: [...args, ...walk, '--', isFolder ? '.' : `./${basename(top.path)}`],
  })
  const resolve = (printed: string): string => join(cwd, printed)
  const exists = (args: string[]): Promise<boolean> => findsAny(run(['--files', ...args]))
  // A glob overrides the .gitignore files, so it gets a walk of its own, and a file must turn up in both.
  const globbed = glob
    ? new Set((await listPaths(run(['--files', ...(await globArgs(glob, stage, cwd, exists))]))).map(resolve))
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
    leftOut: (skipped = []) => ({
      withheld: [...verdicts.values()].filter((shown) => !shown).length,
      unreadable: [...skipped, ...new Set(problems)],
      globTookNothing: globbed?.size === 0,
    }),
  }
}

export const pathsIn = async (scope: Scope, args: string[]): Promise<string[]> =>
  (await listPaths(scope.run(args))).map((printed) => scope.resolve(printed))

/** The files of the scope whose text is an editor's, and not what ripgrep finds on the disk. */
export async function unsavedIn(stage: Stage, scope: Scope): Promise<string[]> {
  const unsaved = new Set(
    [...(stage.unsaved ?? [])].flatMap(([path, bytes]) => (bytes && isWithin(scope.top, path) ? path : [])),
  )
  if (unsaved.size === 0) return []
  // Only ripgrep knows which of them are ignored.
  return (await pathsIn(scope, ['--files'])).filter((path) => unsaved.has(path) && scope.matchesGlob(path))
}

/** Spares reading the whole of each image and archive. */
function startsAsText(path: string): boolean {
  const bytes = readStart(path, START_BYTES)
  return !bytes.includes(0) || detect(bytes, 'auto').encoding !== undefined
}

// ripgrep's own search can misjudge a text file, which is then decoded and searched again. It takes a file with a NUL
// for binary, counts no line at a lone CR, and knows no legacy encoding.

export const hasNulOrLoneCr = (bytes: Buffer): boolean => /\0|\r[^\n]/.test(bytes.toString('latin1'))

export const filesWithNulOrLoneCr = (scope: Scope): Promise<string[]> =>
  pathsIn(scope, ['--files-with-matches', '--text', '--regexp=(?-u)\\x00|\\r[^\\n]'])

/** Finds the files that are not UTF-8, if that matters to the query. A dot matches only valid UTF-8. */
export const legacyFiles = async (scope: Scope, query: SearchQuery): Promise<string[]> =>
  dependsOnEncoding(query) ? pathsIn(scope, ['--files-with-matches', '--invert-match', '--regexp=^.*$']) : []

/** Those of the files that ripgrep may have misjudged which the glob takes, and which hold text. */
export const filesToDecode = (scope: Scope, suspects: string[]): string[] =>
  [...new Set(suspects)].filter((path) => scope.matchesGlob(path) && attempt(() => startsAsText(path)))

/** Why a file that `filesToDecode` gave has no document. */
export const undecoded = (stage: Stage, path: string): string => {
  const { shown, size } = infoAt(stage, path)
  return `${shown} (${size > FILE_LIMIT.editBytes ? 'too large to decode, so matches may be missed or misnumbered' : 'counts as binary'})`
}
