// What a tool can make again, or nobody would miss. No scan follows it, and no question is asked about it.
import { realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, relative, sep } from 'node:path'
import { attempt } from '@shared/errors'
import { listFolder } from '../../base/file-names'
import { draftCeilingOf, isWithin, lstatIfReachable } from '../../workspace/paths'

const DEPENDENCIES_AND_CACHES =
  /^(node_modules|bower_components|__pycache__|.+\.egg-info|htmlcov|DerivedData|\.(\w+[-_])?cache|\.(tox|nox|next|nuxt|turbo|vite|svelte-kit|angular|gradle|dart_tool|hypothesis|nyc_output))$/
/** All that a Python virtualenv holds at its top. One that was made in a folder of other things holds more. */
const IN_VIRTUALENV =
  /^(bin|scripts|lib(64)?|include|share|etc|man|pyvenv\.cfg|cachedir\.tag|\.(gitignore|lock|python|ds_store))$/i
const BUILD_OUTPUT = /^(build|_build|dist|coverage|test-results|playwright-report|cmake-build-.+)$/
/** `out` and `target` are also names for results, so they count as build output only beside a build file. */
const BUILT_BY = new Map([
  ['out', ['package.json']],
  ['target', ['Cargo.toml', 'pom.xml', 'build.sbt']],
])

const holds = (folder: string, name: string): boolean => lstatIfReachable(join(folder, name)) !== undefined

const isVirtualenv = (folder: string): boolean =>
  holds(folder, 'pyvenv.cfg') && attempt(() => listFolder(folder))?.every((name) => IN_VIRTUALENV.test(name)) === true

/** Build output counts only where git ignores it: elsewhere `build` may hold scripts. */
export function isRegenerable(folder: string, { isIgnored }: { isIgnored: boolean }): boolean {
  const name = basename(folder)
  const isOutput = (): boolean =>
    BUILD_OUTPUT.test(name) || (BUILT_BY.get(name) ?? []).some((file) => holds(dirname(folder), file))
  const isMade =
    DEPENDENCIES_AND_CACHES.test(name) ||
    (isIgnored && isOutput()) ||
    holds(folder, 'CACHEDIR.TAG') ||
    isVirtualenv(folder)
  // A checkout in such a folder, as for a deployment branch, may hold commits.
  return isMade && !holds(folder, '.git')
}

/** An ignored folder that every run of the program writes to. It is kept before a removal, but other changes in it are no news. */
export const isScratchFolder = (folder: string): boolean => /^\.?(logs?|tmp|temp)$/.test(basename(folder))

/** Whether `path` is Outrigger's own data. The draft that `root` is in lies in the home too, and is the user's. */
export function isOwnData(root: string, home: string, path: string): boolean {
  const draft = draftCeilingOf(root)
  return isWithin(home, path) && !(draft !== undefined && isWithin(draft, path))
}

/** Whether `path` is the kernel's, so that writing to it loses no content. */
export const isSystemFile = (path: string): boolean => /^\/(dev|proc|sys)\//.test(path) && !isWithin('/dev/shm', path)

let temporaryFolders: string[] | undefined

/** Whether `path` is in the system's temporary folder, and not beside a project that lies there itself. */
export function isTemporaryFile(root: string, path: string): boolean {
  temporaryFolders ??= [tmpdir(), '/tmp', '/var/tmp'].flatMap(
    (folder) => attempt(() => realpathSync.native(folder)) ?? [],
  )
  return temporaryFolders.some((folder) => {
    const top = join(folder, relative(folder, path).split(sep)[0] ?? '')
    return path !== folder && isWithin(folder, path) && !isWithin(top, root) && !isWithin(root, path)
  })
}
