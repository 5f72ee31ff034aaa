// Ignored files are no sources, but checks can depend on them. One that only a draft holds does not come back with an
// application, so a verdict that was reached beside it says nothing of the folder.
import fs from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { DraftOnly } from '@shared/checks'
import { attempt } from '@shared/errors'
import { readStart } from '../../base/read-start'
import { nameIn, type DraftPlaces } from '../../workspace/draft-places'
import { isWithin, lstatIfReachable, realPathIfAny, upwards } from '../../workspace/paths'
import { hashFile } from '../../workspace/write/blobs'
import type { NetChange } from '../draft/net'

/** What a compiler, a package manager, a framework or the system makes again wherever it is missing. */
const BYPRODUCTS = [
  /\.(o|obj|a|so|dylib|d|class|pyc|profraw|DS_Store)$/,
  /^((Cargo|Gemfile|Pipfile|bun|composer|pdm|poetry|pubspec|uv|yarn)\.lock|package-lock\.json|pnpm-lock\.yaml)$/,
  /^(\.coverage\..+|(c|cover|coverage|nohup)\.out)$/,
  /^(\.(astro|build|docusaurus|expo|output|vitest)|next-env\.d\.ts|storybook-static|zig-out)$/,
]
/** Folders whose names are also given to sources, each with the file beside it that shows it to be a compiler's. */
const COMPILED_FOLDERS = [
  { name: /^(lib|es|esm|cjs)$/, beside: /^(tsconfig\.json|\.babelrc|babel\.config\.\w+)$/ },
  { name: /^(bin|obj)$/, beside: /\.(cs|fs|vb)proj$/ },
]
/** How a program starts on Linux, macOS and Windows, in hex. */
const EXECUTABLE = /^(7f454c46|cffaedfe|4d5a9000)$/

const namesIn = (folder: string): string[] => attempt(() => fs.readdirSync(folder)) ?? []

function holdsOnlyByproducts(path: string): boolean {
  if (BYPRODUCTS.some((pattern) => pattern.test(basename(path)))) return true
  const stats = lstatIfReachable(path)
  if (stats?.isFile()) return EXECUTABLE.test(attempt(() => readStart(path, 4).toString('hex')) ?? '')
  const names = stats?.isDirectory() ? namesIn(path) : []
  return names.length > 0 && names.every((name) => holdsOnlyByproducts(join(path, name)))
}

const isCompiledFolder = (path: string): boolean =>
  COMPILED_FOLDERS.some(
    ({ name, beside }) => name.test(basename(path)) && namesIn(dirname(path)).some((other) => beside.test(other)),
  )

const isByproduct = (top: string, path: string): boolean =>
  holdsOnlyByproducts(path) || upwards(path).some((above) => isWithin(top, dirname(above)) && isCompiledFolder(above))

async function contentAt(path: string): Promise<string | undefined> {
  const stats = lstatIfReachable(path)
  if (!stats?.isFile()) return stats && 'present'
  return (await hashFile(path).catch(() => undefined))?.hash
}

function isWrittenSince(path: string, time: number): boolean {
  const stats = lstatIfReachable(path)
  const names = stats?.isDirectory() ? namesIn(path) : []
  return (stats?.ctimeMs ?? 0) >= time || names.some((name) => isWrittenSince(join(path, name), time))
}

/**
 * The ignored files that the agent has written with a file tool, and the new ones that its commands have made. What has
 * been written since `checkedAt` is the checks' own product, which they would make in the folder too.
 */
export async function draftOnlyIn(
  { top, projectTop, projectRoot }: DraftPlaces,
  { staying, writtenStaying }: NetChange,
  checkedAt = Infinity,
): Promise<DraftOnly> {
  const nameOf = (shown: string): string => nameIn(projectTop, resolve(projectRoot, shown))
  const isMadeByCommand = (name: string): boolean =>
    !lstatIfReachable(join(projectTop, name)) &&
    !isByproduct(top, join(top, name)) &&
    !isWrittenSince(join(top, name), checkedAt)
  const found: DraftOnly = {}
  for (const name of [...staying.map(nameOf).filter(isMadeByCommand), ...writtenStaying.map(nameOf)]) {
    const content = await contentAt(join(top, name))
    if (content && content !== (await contentAt(join(projectTop, name)))) found[name] = content
  }
  return found
}

/** Whether `folder` has all of them as the checks saw them, as it does once the user has copied them there. */
export async function holdsAll(folder: string, files: DraftOnly = {}): Promise<boolean> {
  for (const [name, content] of Object.entries(files))
    if ((await contentAt(join(folder, name))) !== content) return false
  return true
}

/** Gives a scratch copy of the draft what the folder has at those names. It never writes through a link. */
export function replaceDraftOnly({ top, projectTop }: DraftPlaces, files: DraftOnly): void {
  for (const name of Object.keys(files)) {
    const path = join(top, name)
    if (realPathIfAny(top, dirname(path)) !== dirname(path)) continue
    fs.rmSync(path, { recursive: true, force: true })
    if (lstatIfReachable(join(projectTop, name))?.isFile()) fs.cpSync(join(projectTop, name), path)
  }
}
