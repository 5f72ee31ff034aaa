// Gathers the facts about a path that the policy decides on.
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, isAbsolute, join, resolve } from 'node:path'
import type { Settings } from '@shared/settings'
import type { Rule } from '@shared/trust'
import type { FileAccess } from '../api/tool'
import { judgeFile, judgeOutsideFolder } from '../policy/calls'
import type { Decision } from '../policy/decision'
import { credentialPlaces, secrecyOf } from '../policy/secret-files'
import { isProtected, PROTECTED_IN_HOME, PROTECTED_IN_PROJECT, SECRET_IN_HOME } from '../policy/sensitive'
import { isTracked } from './git'
import { isWithin, lstatIfPresent, realPathIfAny, showPath } from './paths'

/** For the calls of one tool. Every path is absolute and real. */
export interface PathJudge {
  root: string
  /** In the project, or in one of `additionalDirectories`. */
  isInside(path: string): boolean
  isSecret(path: string): boolean
  /** `named` is where the name that led there lies, if that is a link: a `.env` is secret wherever it points. */
  file(access: FileAccess, path: string, named?: string): Decision
  /** For a command that works in `path`, outside the project. */
  outsideFolder(path: string): Decision
  /** Where Outrigger keeps what no tool or command may read, or write, unasked. They need not exist. */
  secretPlaces: string[]
  protectedPlaces(): string[]
  /** Where other programs keep the user's credentials. */
  credentialPlaces(): string[]
}

export interface Grants {
  settings: Settings
  /** What `Always allow` has saved. */
  rules: Rule[]
  /** The file that `--settings` names. */
  flagsFile?: string
  /** The MCP servers that came with this conversation, as an editor's do. */
  givenServers?: string[]
}

export interface Surroundings extends Grants {
  root: string
  home: string
  /** The files that results have named as their full output. */
  fullOutputs: ReadonlySet<string>
}

function startOf(path: string, bytes: number): string {
  let file: number | undefined
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return ''
    file = openSync(path, 'r')
    const start = Buffer.allocUnsafe(Math.min(bytes, stats.size))
    return start.toString('latin1', 0, readSync(file, start))
  } catch {
    // What cannot be read here cannot be read by the tool either.
    return ''
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

const realPlaces = (base: string, names: string[]): string[] =>
  names.map((name) => realPathIfAny(base, name) ?? join(base, name))

export function createPathJudge(tool: string, { root, home, settings, ...granted }: Surroundings): PathJudge {
  const inside = [root, ...realPlaces(root, settings.additionalDirectories)]
  const readable = realPlaces(
    root,
    granted.rules.flatMap(({ kind, text }) => (kind === 'read' ? text : [])),
  )
  // By their real paths too: a settings file is often a link into a dotfiles repository.
  const secretPlaces = realPlaces(home, SECRET_IN_HOME)
  let guarded: string[] | undefined
  const protectedPlaces = (): string[] =>
    (guarded ??= [
      ...secretPlaces,
      ...realPlaces(home, PROTECTED_IN_HOME),
      ...realPlaces(root, [...PROTECTED_IN_PROJECT, granted.flagsFile ?? []].flat()),
    ])
  const isInside = (path: string): boolean => inside.some((folder) => isWithin(folder, path))
  function existingCredentialPlaces(): string[] {
    const places = credentialPlaces(homedir(), { ...process.env, ...settings.shell.env }, delimiter)
    return realPlaces(
      root,
      places.filter((place) => existsSync(resolve(root, place))),
    )
  }

  let secrecy: ((path: string) => boolean) | undefined
  function isSecret(path: string): boolean {
    secrecy ??= secrecyOf({
      root,
      userHome: homedir(),
      ownPlaces: secretPlaces,
      credentialPlaces: existingCredentialPlaces(),
      globs: settings.secretFiles,
      allowedGlobs: settings.allowSecretFiles,
      // A link in the project is the repository's to aim, so it must not carry the permission elsewhere.
      allowedPlaces: realPlaces(
        root,
        settings.allowSecretFiles.filter((name) => name.startsWith('~/') || (isAbsolute(name) && !isInside(name))),
      ),
      startOf,
      isFolder: (folder) => lstatIfPresent(folder)?.isDirectory() === true,
      isTracked,
    })
    return secrecy(path)
  }

  const file = (access: FileAccess, path: string, named = path): Decision =>
    judgeFile(settings, {
      tool,
      access,
      path,
      shown: showPath(root, path),
      inside: isInside(path),
      isSensitive:
        access === 'read'
          ? isSecret(path) || (named !== path && isSecret(named))
          : isProtected(path, protectedPlaces()),
      isGranted:
        access === 'read' && (granted.fullOutputs.has(path) || readable.some((folder) => isWithin(folder, path))),
    })

  return {
    root,
    isInside,
    isSecret,
    file,
    outsideFolder: (path) => judgeOutsideFolder(settings, tool, path),
    secretPlaces,
    protectedPlaces,
    credentialPlaces: existingCredentialPlaces,
  }
}
