// Reads the instruction files of one folder, or the user's own, with what they import.
import { readFile, stat } from 'node:fs/promises'
import { dirname, relative, sep } from 'node:path'
import { messageOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { intoProject } from '../workspace/draft-places'
import type { PathJudge } from '../workspace/path-permissions'
import { isWithin, lstatIfReachable, realPath, realPathIfAny } from '../workspace/paths'
import { decode } from '../workspace/text/codec'
import { parseAuthored } from './front-matter'
import {
  filesOfFolder,
  importsIn,
  triggerOf,
  usersFiles,
  type InstructionFile,
  type Trigger,
} from './instruction-files'

const MAX_FILE_BYTES = 1024 * 1024
const MAX_IMPORT_DEPTH = 5
const MAX_IMPORTS = 100

export interface InstructionPlace {
  home: string
  settings: Settings
  paths: PathJudge
}

export interface Instruction {
  file: string
  /** From the project, or absolute for one of the user's own. */
  path: string
  /** Where it applies. The user's own apply everywhere. */
  folder?: string
  trigger: Trigger
  /** Empty if the file is, or was skipped. */
  body: string
  importedBy?: string
  isOff?: boolean
  warning?: Phrase
}

/** Without a `folder`, the user's own. */
export async function readInstructions(place: InstructionPlace, folder?: string): Promise<Instruction[]> {
  const { home, settings, paths } = place
  const { root, draft } = paths
  // A repository's files above the project reach no further than their own folder.
  const bound = folder !== undefined && isWithin(root, folder) ? root : folder
  const pathOf = (file: string): string => (folder === undefined ? file : relative(root, file).split(sep).join('/'))
  const isOff = (file: string): boolean => settings.disabledSources.includes(draft ? intoProject(draft, file) : file)

  async function read({ file, format }: InstructionFile, importer?: Instruction): Promise<Instruction> {
    const path = pathOf(file)
    const trigger = importer?.trigger ?? { kind: 'always' }
    const blank: Instruction = { file, path, folder, trigger, body: '', importedBy: importer?.path }
    const skipped = (why: 'outside' | 'unreadable', cause = ''): Instruction => ({
      ...blank,
      warning: phrase(`instructions.${why}`, { path, cause }),
    })
    try {
      const real = realPath(root, file)
      if (isOff(file)) return { ...blank, isOff: true }
      const isOutside = (bound !== undefined && !isWithin(bound, real)) || real.split(sep).includes('.git')
      const isDenied = importer && folder !== undefined && paths.file('read', real).verdict === 'deny'
      if (isOutside || isDenied || paths.isSecret(real) || paths.isSecret(file)) return skipped('outside')
      const stats = await stat(real)
      const isSmall = stats.isFile() && stats.size <= MAX_FILE_BYTES
      const text = isSmall ? decode(await readFile(real), settings.encoding)?.text.trim() : undefined
      if (text === undefined) return skipped('unreadable', 'not a text file of at most 1 MB')
      if (format === 'plain') return { ...blank, body: text }
      const authored = await parseAuthored(text)
      return { ...blank, body: authored.body, trigger: triggerOf(format, authored) }
    } catch (error) {
      return skipped('unreadable', messageOf(error))
    }
  }

  /** An `@` before anything but a file is a person, a package or a decorator. */
  function importedFiles({ file, body, trigger }: Instruction): string[] {
    if (trigger.kind === 'manual' || trigger.kind === 'described') return []
    const bases = [dirname(realPathIfAny(root, file) ?? file), dirname(file), folder ?? []].flat()
    const isFile = (path?: string): boolean => path !== undefined && lstatIfReachable(path)?.isDirectory() === false
    return importsIn(body).flatMap(
      (name) => bases.map((base) => realPathIfAny(base, name, { link: true })).find(isFile) ?? [],
    )
  }

  async function withImports(first: Instruction): Promise<Instruction[]> {
    const found = [{ instruction: first, depth: 0 }]
    const met = new Set([realPathIfAny(root, first.file)])
    for (const { instruction, depth } of found) {
      for (const file of importedFiles(instruction)) {
        if (met.size === met.add(realPathIfAny(root, file)).size) continue
        const imported = await read({ file, format: 'plain' }, instruction)
        const warning = phrase('sources.tooManyImports', { path: imported.path })
        const isTooFar = depth >= MAX_IMPORT_DEPTH || found.length > MAX_IMPORTS
        found.push({ instruction: isTooFar ? { ...imported, body: '', warning } : imported, depth: depth + 1 })
      }
    }
    return found.map(({ instruction }) => instruction)
  }

  const all: Instruction[] = []
  /** Each text that was overridden, with the file that overrides it. CLAUDE.md is often a copy of that text. */
  const overridden = new Map<string, string>()
  for (const alternatives of folder === undefined ? usersFiles(home) : filesOfFolder(folder)) {
    let serving: Instruction | undefined
    for (const candidate of alternatives) {
      const instruction = await read(candidate)
      const { body, path } = instruction
      if (serving && body && !all.some((other) => other.body === body)) overridden.set(body, serving.path)
      const other = overridden.get(body)
      if (other) all.push({ ...instruction, body: '', warning: phrase('sources.hidden', { path, other }) })
      else all.push(...(await withImports(instruction)))
      if (body) serving ??= instruction
    }
  }
  return all
}
