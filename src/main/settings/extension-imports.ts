// The code that a project's extensions import from outside their folder, which trust must cover too. Nothing is run or
// parsed to find it, so every file that an import could mean counts.
import { hash } from 'node:crypto'
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { attempt } from '@shared/errors'

const SCRIPT = /\.[cm]?[jt]sx?$/
const RUNNABLE = /(?<!\.d)\.([cm]?[jt]sx?|json|node|wasm)$/
const ENDINGS = [
  '',
  '.json',
  ...['js', 'ts'].flatMap((kind) => [kind, `m${kind}`, `c${kind}`, `${kind}x`]).map((ending) => `.${ending}`),
]
const TYPE_IMPORT = /\b(?:import|export)\s+type\s+(?:\{[\w$\s,]*\}|\*\s+as\s+[\w$]+|[\w$]+)\s*from\b/g
const IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?(?:\/\*[^*]*\*\/\s*)?(['"`])([^'"`\n]+)\1/g

const statOf = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }))
const realOf = (path: string): string => attempt(() => realpathSync.native(path)) ?? path
const isPackage = (folder: string): boolean => statOf(join(folder, 'package.json'))?.isFile() === true

/** Trust is checked many times in a turn, so a file is read again only once it has changed. */
function byVersion<Value>(read: (bytes: Buffer) => Value): (file: string) => Value | undefined {
  const known = new Map<string, { stamp: string; value?: Value }>()
  return (file) => {
    const stats = statOf(file)
    if (!stats?.isFile()) return undefined
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
    if (known.get(file)?.stamp !== stamp) known.set(file, { stamp, value: attempt(() => read(readFileSync(file))) })
    return known.get(file)?.value
  }
}

const hashOf = byVersion((bytes) => hash('sha256', bytes))

const specifiersOf = byVersion((bytes) =>
  [...bytes.toString().replace(TYPE_IMPORT, '').matchAll(IMPORT)].map(([, , specifier = '']) => specifier),
)

const dependenciesOf = byVersion((bytes) => {
  const manifest = JSON.parse(new TextDecoder().decode(bytes)) as Record<string, object | undefined>
  return Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies })
})

function findPackage(name: string, folder: string): string | undefined {
  const candidate = join(folder, 'node_modules', name)
  if (statOf(candidate)?.isDirectory()) return realOf(candidate)
  return dirname(folder) === folder ? undefined : findPackage(name, dirname(folder))
}

/** The files and the packages' folders that `specifier` may mean in `file`. */
function targetsOf(specifier: string, file: string): string[] {
  // Outrigger supplies these two itself, but Node may load a JavaScript file's `zod`.
  if (isBuiltin(specifier) || specifier === 'outrigger/api' || (specifier === 'zod' && file.endsWith('ts'))) return []
  const given = attempt(() => fileURLToPath(specifier)) ?? specifier
  if (!given.startsWith('.') && !isAbsolute(given)) {
    const name = given.split('/', given.startsWith('@') ? 2 : 1).join('/')
    const target = findPackage(name, dirname(file)) ?? attempt(() => createRequire(file).resolve(given))
    return target ? [target] : []
  }
  const path = resolve(dirname(file), given)
  const stems = [path, join(path, 'index')]
  const files = [...stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending)), path.replace(/j(sx?)$/, 't$1')]
  return [...files.filter((each) => statOf(each)?.isFile()), ...(isPackage(path) ? [path] : [])].map(realOf)
}

/** What `files` import, directly or not. Paths start at `root`, and that of a package ends in a slash. */
export function importsOf(root: string, files: string[]): string[] {
  const own = new Set(files.map((name) => resolve(root, name)))
  const reached = new Set(files.filter((name) => !name.includes('/node_modules/')).map((name) => resolve(root, name)))
  for (const file of reached) {
    const specifiers = SCRIPT.test(file) ? specifiersOf(file) : undefined
    for (const specifier of specifiers ?? []) for (const target of targetsOf(specifier, file)) reached.add(target)
  }
  return [...reached]
    .filter((path) => !own.has(path))
    .map((path) => (relative(root, path) || '.').replaceAll(sep, '/') + (statOf(path)?.isDirectory() ? '/' : ''))
    .sort()
}

function codeIn(folder: string): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name)
    if (!entry.isDirectory()) return RUNNABLE.test(entry.name) ? [path] : []
    return entry.name === 'node_modules' || entry.name === '.git' ? [] : codeIn(path)
  })
}

/** Hashes the code of a package and of all that it depends on. Installing the same versions again changes nothing. */
export function packageHash(folder: string): string {
  const packages = new Set([folder])
  for (const each of packages) {
    for (const name of dependenciesOf(join(each, 'package.json')) ?? []) packages.add(findPackage(name, each) ?? each)
  }
  const files = [...packages].flatMap(codeIn).sort()
  return hash('sha256', JSON.stringify(files.map((file) => [file, hashOf(file)])))
}

/** Hashes every file of an extension's own `node_modules`. A link to a folder is named, and not entered. */
export function installedHash(folder: string): string {
  const entries = (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).map((entry) => {
    const path = join(folder, entry.name)
    const content = entry.isDirectory() ? installedHash(path) : (hashOf(path) ?? attempt(() => readlinkSync(path)))
    return JSON.stringify([entry.name, content])
  })
  return hash('sha256', entries.sort().join())
}
