// Turns what a command may touch into the lists that the sandbox runtime takes.
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { FilesystemConfig } from '@anthropic-ai/sandbox-runtime'
import { attempt } from '@shared/errors'
import type { Confinement } from '../../api/commands'
import { DRAFTS } from '../../workspace/draft-places'
import { isGitFolder, isWithin } from '../../workspace/paths'
import { settingsIn } from './git-data'
import { GUARDED_NAMES, type SensitivePaths, withOriginal } from './sensitive-paths'

export interface Rules {
  project: string[]
  writable: string[]
  readOnly: string[]
  secrets: string[]
  /** The variables that the command does not get. */
  variables: string[]
  /** Folders that look empty, but for `shown` and `writable`. */
  hidden: string[]
  shown: string[]
}

interface Places {
  home: string
  scratch: string
  temporary: string
  /** The folders of programs that a command needs wherever they lie. */
  programs: string[]
}

/** Where people keep files. The rest of the disk is the system, without which nothing runs. */
const PERSONAL = ['/home', '/Users', '/root', '/mnt', '/media', '/run/media', '/Volumes', '/srv', '/tmp', '/var/tmp']

const existing = (paths: string[]): string[] => [
  ...new Set(paths.flatMap((path) => attempt(() => realpathSync.native(path)) ?? [])),
]

/** A `.git` with a folder in it whose data may change gives way to the settings in it. */
const apartFromGitData = (paths: string[], { gitFolders = [] }: Confinement): string[] => [
  ...new Set([
    ...paths.flatMap((path) =>
      isGitFolder(path) && gitFolders.some((folder) => isWithin(path, folder)) ? settingsIn(path, gitFolders) : path,
    ),
    ...gitFolders.flatMap((folder) => settingsIn(folder, gitFolders)),
  ]),
]

/** The protected paths that a command must not create either. */
export function guardedPlaces(confinement: Confinement): string[] {
  const tops = confinement.project.filter((folder) => confinement.writable.includes(folder))
  return apartFromGitData(
    [
      ...tops.flatMap((folder) => GUARDED_NAMES.map((name) => join(folder, name))),
      ...(confinement.deniedFolders ?? []),
    ],
    confinement,
  )
}

export function rulesOf(
  confinement: Confinement,
  found: SensitivePaths,
  variables: string[],
  { scratch, temporary, ...places }: Places,
): Rules {
  const { project, draft, protectedPlaces, secretPlaces, mayReadProject, mayReadOutside } = confinement
  const home = realpathSync.native(places.home)
  const writable = [...confinement.writable, temporary]
  // The home may itself be named `.outrigger`, and the draft in it must stay writable.
  const guarded = [
    ...guardedPlaces(confinement),
    ...found.guarded.filter((path) => !(draft && isWithin(path, draft.top))),
  ]
  // Under a hidden folder, the runtime would try to make a mount point for a missing path inside a read-only one.
  const others = protectedPlaces.filter((path) => !guarded.some((place) => isWithin(place, path)))
  const readOnly = apartFromGitData([...guarded, ...others], confinement)
  const hidden = mayReadProject ? [...(confinement.throwaway ?? [])] : [...withOriginal(confinement)]
  const shown = [scratch]

  const isInDraft = (path: string): boolean => draft !== undefined && isWithin(draft.top, path)
  if (![...project, ...writable].some((folder) => isWithin(home, folder) && !isInDraft(folder))) {
    // The home is hidden as a whole, since a key file that is saved while the command runs would lie above any mask of its own.
    hidden.push(home)
    const entries = readdirSync(home)
      .filter((name) => name !== DRAFTS)
      .map((name) => join(home, name))
    if (mayReadOutside) shown.push(...entries.filter((path) => !confinement.isSecret(path)))
    if (draft && mayReadProject) shown.push(...(mayReadOutside ? [draft.top] : project.filter(isInDraft)))
    // On Linux what is shown is mounted read-only over the writable folders in it. Hiding one mounts it again, as writable.
    if (draft && process.platform === 'linux' && shown.includes(draft.top))
      hidden.push(...writable.filter((folder) => isInDraft(folder) && folder !== draft.top))
    // A read-only home would make the draft in it read-only too.
    if (writable.some((folder) => isWithin(folder, home))) readOnly.push(...(draft ? entries : [home]))
  }
  if (!mayReadOutside) {
    const personal = existing([...PERSONAL, homedir(), dirname(scratch)]).filter((folder) => folder !== '/')
    const beside = places.programs.flatMap((folder) => (basename(folder) === 'bin' ? join(dirname(folder), 'lib') : []))
    hidden.push(...personal.filter((folder) => !project.some((inside) => isWithin(inside, folder))))
    shown.push(...existing([...places.programs, ...beside]).filter((folder) => !personal.includes(folder)))
    if (mayReadProject) shown.push(...project)
  }
  // The runtime opens these to every command.
  for (const path of existing(['/tmp/claude', join(homedir(), '.npm/_logs'), join(homedir(), '.claude/debug')])) {
    if (!writable.some((folder) => isWithin(folder, path) || isWithin(path, folder))) readOnly.push(path)
  }
  const secrets = [...found.secrets, ...secretPlaces].filter((path) => process.platform !== 'linux' || existsSync(path))
  return { project, writable, readOnly, secrets, variables, hidden, shown }
}

export function filesystemOf(rules: Rules, { secretGlobs, gitFolders = [] }: Confinement): FilesystemConfig {
  // Paths are marked literal, or a folder named `[id]` would be read as a pattern.
  const literal = (paths: string[]) => [...new Set(paths)].map((path) => ({ path, literal: true as const }))
  // A pattern with no folder to start from would have the whole disk searched.
  const outsideGlobs = secretGlobs.filter((glob) => /^(~\/|\/[^*?[/]+\/)/.test(glob))
  // macOS takes patterns, and so covers what a command has yet to create.
  const names = GUARDED_NAMES.filter((name) => name !== '.git' || gitFolders.length === 0)
  const patterns = process.platform === 'darwin' ? names.flatMap((name) => [name, `${name}/**`]) : []
  return {
    allowWrite: literal(rules.writable),
    denyWrite: [
      ...literal(rules.readOnly),
      ...rules.project.flatMap((folder) => patterns.map((pattern) => `${folder}/**/${pattern}`)),
    ],
    denyRead: [...literal([...rules.secrets, ...rules.hidden]), ...outsideGlobs],
    allowRead: literal(rules.shown),
  }
}
