// Gathers the facts about a path that the policy decides on.
import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, isAbsolute, join, resolve } from 'node:path'
import { phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { Rule } from '@shared/trust'
import type { FileAccess } from '../api/tool'
import { readStart } from '../base/read-start'
import { judgeFile, judgeOutsideFolder } from '../policy/calls'
import type { Decision } from '../policy/decision'
import { fileRuleFor } from '../policy/file-rules'
import { credentialPlaces, secrecyOf } from '../policy/secret-files'
import { isProtected, PROTECTED_IN_HOME, PROTECTED_IN_PROJECT, SECRET_IN_HOME } from '../policy/sensitive'
import { repositorysClaudeSettings, usersClaudeSettings } from '../settings/other-agents'
import { fencedPlaces, otherDraftPlaces } from './draft-fence'
import { counterpartOf, type WorkFolder } from './draft-paths'
import { intoProject } from './draft-places'
import type { Unsaved } from './editors'
import { isTracked } from './git'
import { isWithin, lstatIfPresent, realPathIfAny, showPath } from './paths'

/** For the calls of one tool. Every path is absolute and real. */
export interface PathJudge extends WorkFolder {
  /** Where the paths of a setting lead. They count from the project, also in a draft. */
  placesOf(names: string[]): string[]
  /** In the project, or in one of `additionalDirectories`. */
  isInside(path: string): boolean
  isSecret(path: string): boolean
  /** Reads no file, so it is quick enough for a whole project. It misses what only its content makes secret. */
  hasSecretName: (path: string) => boolean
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

export interface Surroundings extends Grants, WorkFolder {
  home: string
  /** The files that results have named as their full output. */
  fullOutputs: ReadonlySet<string>
  /** A file is secret if its text in the editor is, too. */
  unsaved?: Unsaved
}

export function startOf(path: string, bytes: number): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isFile() ? readStart(path, Math.min(bytes, stats.size)).toString('latin1') : ''
  } catch {
    // What cannot be read here cannot be read by the tool either.
    return ''
  }
}

const realPlaces = (base: string, names: string[]): string[] =>
  names.map((name) => realPathIfAny(base, name) ?? join(base, name))

export function createPathJudge(tool: string, { root, draft, home, settings, ...granted }: Surroundings): PathJudge {
  const projectRoot = draft?.projectRoot ?? root
  const inDraft = (path: string): string => (draft ? counterpartOf(draft, path) : path)
  const inProject = (path: string): string => (draft ? intoProject(draft, path) : path)
  const withCopies = (places: string[]): string[] => [...new Set([...places, ...places.map(inDraft)])]
  const placesOf = (names: string[]): string[] => realPlaces(projectRoot, names).map(inDraft)
  const inside = [root, ...placesOf(settings.additionalDirectories)]
  const readable = placesOf(granted.rules.flatMap(({ kind, text }) => (kind === 'read' ? text : [])))
  // By their real paths too: a settings file is often a link into a dotfiles repository.
  const secretPlaces = [...withCopies(realPlaces(home, SECRET_IN_HOME)), ...otherDraftPlaces(home, root)]
  let guarded: string[] | undefined
  const protectedPlaces = (): string[] =>
    (guarded ??= [
      ...secretPlaces,
      ...withCopies(realPlaces(home, PROTECTED_IN_HOME)),
      ...withCopies(realPlaces(home, [usersClaudeSettings(), ...repositorysClaudeSettings(projectRoot)])),
      ...placesOf([...PROTECTED_IN_PROJECT, granted.flagsFile ?? []].flat()),
      ...(draft ? realPlaces(root, PROTECTED_IN_PROJECT) : []),
    ])
  const isInside = (path: string): boolean => inside.some((folder) => isWithin(folder, path))
  function existingCredentialPlaces(): string[] {
    const places = credentialPlaces(homedir(), { ...process.env, ...settings.shell.env }, delimiter)
    const existing = places.filter((place) => existsSync(resolve(projectRoot, place)))
    return withCopies(realPlaces(projectRoot, existing))
  }

  const fileRules = settings.claudeRules?.files ?? []
  let secrecy: ReturnType<typeof secrecyOf> | undefined
  const secrecyBy = (read: typeof startOf): ReturnType<typeof secrecyOf> =>
    secrecyOf({
      root: projectRoot,
      userHome: homedir(),
      ownPlaces: secretPlaces,
      credentialPlaces: existingCredentialPlaces(),
      globs: settings.secretFiles,
      allowedGlobs: settings.allowSecretFiles,
      // A link in the project is the repository's to aim, so it must not carry the permission elsewhere.
      allowedPlaces: realPlaces(
        projectRoot,
        settings.allowSecretFiles.filter(
          (name) => name.startsWith('~/') || (isAbsolute(name) && !isInside(inDraft(name))),
        ),
      ),
      startOf: read,
      isFolder: (folder) => lstatIfPresent(folder)?.isDirectory() === true,
      isTracked,
    })
  function isSecret(path: string): boolean {
    secrecy ??= secrecyBy(startOf)
    const original = inProject(path)
    if (fileRuleFor(fileRules, true, original)) return true
    const unsaved = granted.unsaved?.get(path)
    if (unsaved && secrecyBy((_, bytes) => unsaved.toString('latin1', 0, bytes))(path, original)) return true
    // What is done in a draft, such as `git add .env`, does not make a secret of the folder's readable.
    return secrecy(path, original) || (original !== path && existsSync(original) && secrecy(original))
  }

  let secrecyByName: typeof secrecy
  function hasSecretName(path: string): boolean {
    secrecyByName ??= secrecyBy(() => '')
    const original = inProject(path)
    return fileRuleFor(fileRules, true, original) !== undefined || secrecyByName(original)
  }

  let fenced: string[] | undefined
  const isFenced = (path: string): boolean =>
    draft !== undefined &&
    !isWithin(draft.top, path) &&
    (fenced ??= fencedPlaces(draft)).some((place) => isWithin(place, path))

  const bySettings = (access: FileAccess, path: string, named: string): Decision =>
    judgeFile(settings, {
      tool,
      access,
      path: inProject(path),
      shown: showPath(root, path),
      inside: isInside(path),
      isSensitive:
        access === 'read'
          ? isSecret(path) || (named !== path && isSecret(named))
          : isProtected(path, protectedPlaces()),
      isGranted:
        access === 'read' && (granted.fullOutputs.has(path) || readable.some((folder) => isWithin(folder, path))),
    })

  function file(access: FileAccess, path: string, named = path): Decision {
    if (access !== 'read' && isFenced(path)) return { verdict: 'deny', reason: phrase('fence.refused', { path }) }
    // A command can name the folder's own file, and must not get around a `deny` that way.
    const ofCopy = inDraft(path) === path ? undefined : bySettings(access, inDraft(path), named)
    const decision = ofCopy?.verdict === 'deny' ? ofCopy : bySettings(access, path, named)
    const [rule] = [path, named].flatMap((it) => fileRuleFor(fileRules, access === 'read', inProject(it)) ?? [])
    if (!rule || decision.verdict === 'deny') return decision
    const reason = phrase(`sources.rules.${rule.verdict}`, { rule: rule.rule, path: showPath(root, path) })
    return { ...decision, verdict: rule.verdict, reason, isPlainEdit: false, rule: undefined }
  }

  return {
    root,
    draft,
    placesOf,
    isInside,
    isSecret,
    hasSecretName,
    file,
    outsideFolder: (path) => judgeOutsideFolder(settings, tool, path),
    secretPlaces,
    protectedPlaces,
    credentialPlaces: existingCredentialPlaces,
  }
}
