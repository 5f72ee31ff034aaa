import { lstatSync, type Stats } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, parse, relative, sep } from 'node:path'
import { attempt, codeOf } from '@shared/errors'
import { ToolError } from '../api/tool'
import { canonicalName, linkTarget, listFolder, nativePath, systemPath } from '../base/file-names'
import { foldersUpToRepository } from '../base/repository'

const MAX_LINKS = 40
const separators = sep === '/' ? /\/+/ : /[\\/]+/

/** Returns undefined when nothing is there, also when a file stands where a folder of the path should. */
export function lstatIfPresent(path: string): Stats | undefined {
  try {
    return lstatSync(nativePath(path), { throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** As `lstatIfPresent`, but it also returns undefined where a folder on the way is closed to this user. */
export const lstatIfReachable = (path: string): Stats | undefined => attempt(() => lstatIfPresent(path))

const lookOf = (name: string): string => name.normalize('NFC').replace(/\p{Zs}/gu, ' ')

/** The one name in `folder` that differs from `name` only in Unicode form or kind of space. */
function lookAlike(folder: string, name: string): string | undefined {
  if (/^[!-~]*$/.test(name) || !lstatIfPresent(folder)?.isDirectory()) return undefined
  const alike = listFolder(folder).filter((other) => lookOf(other) === lookOf(name))
  return alike.length === 1 ? alike[0] : undefined
}

export const expandHome = (path: string): string => (/^~($|[\\/])/.test(path) ? homedir() + path.slice(1) : path)

interface Walk {
  link?: boolean
  /** Gives the path of a name in a folder. */
  step?: (folder: string, name: string) => string
}

/**
 * Where `path` leads from `base`, as the system would walk it: through links, dangling ones too, and with `..`
 * taken after them. With `link`, a link at the end is not followed.
 */
export function realPath(base: string, path: string, { link = false, step = join }: Walk = {}): string {
  if (path.includes('\0')) throw new ToolError('A path cannot hold a NUL character', { advice: 'Check the path.' })
  let current = base
  const names: string[] = []
  const walkNext = (target: string): void => {
    const { root } = parse(target)
    if (root) current = root
    names.unshift(
      ...target
        .slice(root.length)
        .split(separators)
        .filter((name) => name !== '' && name !== '.')
        .map(canonicalName),
    )
  }
  walkNext(expandHome(path))

  let links = 0
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const named = step(current, name)
    const exact = lstatIfPresent(named)
    const alike = exact ? undefined : lookAlike(dirname(named), name)
    const next = alike ? step(current, alike) : named
    const stats = alike ? lstatIfPresent(next) : exact
    if (!stats?.isSymbolicLink()) {
      // The system's own spelling, so that letter case cannot give one file two names.
      current = stats ? systemPath(next) : next
    } else if (link && names.length === 0) {
      current = next
    } else {
      if (++links > MAX_LINKS) throw new ToolError(`The links in ${path} form a loop`, { advice: 'Use another path.' })
      current = dirname(next)
      walkNext(linkTarget(next))
    }
  }
  return current
}

/** Returns undefined for a path that leads nowhere, such as into a loop of links. */
export function realPathIfAny(...args: Parameters<typeof realPath>): string | undefined {
  try {
    return realPath(...args)
  } catch {
    return undefined
  }
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

export function showPath(root: string, path: string): string {
  if (!isWithin(root, path)) return path
  return relative(root, path).split(sep).join('/') || '.'
}

const LISTED_PATHS = 20

/** Lists paths for use in a sentence, so a long list is cut. */
export function listPaths(root: string, paths: string[]): string {
  const shown = paths.slice(0, LISTED_PATHS).map((path) => showPath(root, path))
  return [...shown, ...(paths.length > LISTED_PATHS ? ['…'] : [])].join(', ')
}

/** Lists `path`, then each folder above it. */
export function upwards(path: string): string[] {
  const paths = [path]
  if (!isAbsolute(path)) return paths
  for (let parent = dirname(path); parent !== paths.at(-1); parent = dirname(parent)) paths.push(parent)
  return paths
}

/** For a path in a draft's copy, the folder that holds that copy. Nothing from there upwards is the project's. */
export const draftCeilingOf = (path: string): string | undefined =>
  /^.*[\\/]drafts[\\/][\da-f]{8}[\\/]copy(?=[\\/].)/s.exec(path)?.[0]

export const gitRootOf = (folder: string): string | undefined =>
  foldersUpToRepository(folder, draftCeilingOf(folder)).at(-1)

export const isGitFolder = (path: string): boolean => basename(path) === '.git'
