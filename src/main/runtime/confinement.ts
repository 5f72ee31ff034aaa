// What one sandboxed command may touch, by the settings and by what its line is allowed beyond them.
import { existsSync, globSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { FileRule, Settings } from '@shared/settings'
import type { Confinement } from '../api/commands'
import { anyFileIn, coveredBy, pathNamedBy } from '../policy/file-rules'
import { fencedPlaces } from '../workspace/draft-fence'
import { textInDraft } from '../workspace/draft-paths'
import { intoProject } from '../workspace/draft-places'
import { repositoryIn } from '../workspace/git-folders'
import type { PathJudge } from '../workspace/path-permissions'
import { expandHome, gitRootOf, isWithin, lstatIfReachable, realPathIfAny } from '../workspace/paths'

export interface Allowance {
  /** The mode changes no files, and no person has made an exception. */
  isReadOnly: boolean
  gitFolders?: string[]
  /** For package managers. */
  caches?: string[]
  hosts?: string[]
}

/** It follows no link, which a command can aim anywhere. */
function gitFoldersAround(folder: string): string[] {
  const top = gitRootOf(folder)
  const repository = top && !lstatIfReachable(join(top, '.git'))?.isSymbolicLink() && repositoryIn(top)
  return repository ? [repository.commonFolder, repository.gitFolder] : []
}

/**
 * The git folders that commits in those places write to. A command can leave a `.git` file in a subfolder, and aim it
 * at any repository, so that of a subfolder counts only within the project or the project's own repository.
 */
export function gitFoldersOf(paths: PathJudge, places: string[][]): string[] {
  if (places.length === 0) return []
  const own = gitFoldersAround(paths.root)
  const found = places
    .flatMap((chain) => realPathIfAny(paths.root, resolve(paths.root, ...chain)) ?? [])
    .flatMap(gitFoldersAround)
  return [...new Set(found)].filter((folder) => paths.isInside(folder) || own.some((top) => isWithin(top, folder)))
}

/** Vite, and so Vitest, cannot read its settings without writing there. Packages lie at most two folders deep. */
function viteFolders(root: string): string[] {
  const packages = globSync(['node_modules/{vite,vitest}', '{*,*/*}/node_modules/{vite,vitest}'], { cwd: root })
  return [...new Set(packages.map((path) => join(root, dirname(path), '.vite-temp')))].filter(
    (folder) => realPathIfAny(root, folder) === folder,
  )
}

/** The paths that these rules spell out, where a command could write them. A missing file cannot be mounted over. */
function namedDenials(rules: FileRule[], paths: PathJudge, writable: string[]) {
  const named = rules
    .flatMap((rule) => pathNamedBy(rule) ?? [])
    .flatMap(({ path, isFolder }) => paths.placesOf([path]).map((place) => ({ place, isFolder })))
    .filter(({ place }) => writable.some((folder) => isWithin(folder, place)))
  const isMountable = (place: string): boolean => process.platform !== 'linux' || existsSync(place)
  return {
    files: named.flatMap(({ place, isFolder }) => (!isFolder && isMountable(place) ? place : [])),
    folders: named.flatMap(({ place, isFolder }) => (isFolder && isMountable(dirname(place)) ? place : [])),
  }
}

export function confinementOf(
  { sandbox, permissions, ...settings }: Settings,
  paths: PathJudge,
  { isReadOnly, gitFolders = [], caches = [], hosts = [] }: Allowance,
): Confinement {
  const { draft } = paths
  const project = [paths.root, ...paths.placesOf(settings.additionalDirectories)]
  const fenced = draft ? fencedPlaces(draft) : []
  // A read-only place cannot have a writable one in it. So one that holds the draft is kept out of every other writable folder.
  const aroundDraft = fenced.filter((place) => draft && isWithin(place, draft.top))
  const isFenced = (path: string): boolean =>
    draft !== undefined &&
    !isWithin(draft.top, path) &&
    (fenced.some((place) => isWithin(place, path)) || aroundDraft.some((place) => isWithin(path, place)))
  const globsInDraft = draft ? settings.secretFiles.map((glob) => textInDraft(draft, expandHome(glob))) : []
  const mayReadProject = permissions.cwdReadFile !== 'deny'
  const deniedWrites = (settings.claudeRules?.files ?? []).filter(
    ({ access, verdict }) => access === 'write' && verdict === 'deny',
  )
  const isDenied = coveredBy(deniedWrites)
  function mayWrite(folder: string): boolean {
    if (isDenied(anyFileIn(draft ? intoProject(draft, folder) : folder))) return false
    return paths.isInside(folder)
      ? !isReadOnly && mayReadProject && permissions.cwdWriteFile !== 'deny'
      : permissions.globalWriteFile !== 'deny'
  }
  // A worktree's or a monorepo's git folder lies outside the project, and is the project's all the same.
  const openGitFolders = mayWrite(paths.root) ? gitFolders.filter((path) => !isFenced(path)) : []
  const wanted = [...project, ...paths.placesOf([...sandbox.allowWrite, ...caches])]
  const writable = [...wanted.filter((path) => mayWrite(path) && !isFenced(path)), ...openGitFolders]
  const denied = namedDenials(deniedWrites, paths, writable)
  return {
    project,
    writable,
    gitFolders: openGitFolders,
    throwaway: isReadOnly && mayReadProject && process.platform === 'linux' ? viteFolders(paths.root) : [],
    draft: draft && { top: draft.top, projectTop: draft.projectTop, projectRoot: draft.projectRoot },
    protectedPlaces: [
      ...paths.protectedPlaces(),
      ...denied.files,
      ...project.filter(
        (folder) => !mayWrite(folder) && writable.some((place) => isWithin(place, folder) || isWithin(folder, place)),
      ),
      ...fenced.filter((place) => !aroundDraft.includes(place)),
    ],
    deniedFolders: denied.folders,
    deniedWrites,
    secretPlaces: paths.secretPlaces,
    secretGlobs: [...new Set([...settings.secretFiles, ...globsInDraft])],
    credentialPlaces: paths.credentialPlaces(),
    allowedFiles: settings.allowSecretFiles,
    allowedVariables: sandbox.allowVariables,
    isSecret: (path) => paths.isSecret(path),
    mayReadProject,
    mayReadOutside: permissions.globalReadFile !== 'deny',
    // A rule for `git push` or `npm publish` must not change anything elsewhere from a mode that only reads.
    hosts: isReadOnly ? [] : [...sandbox.allowHosts, ...hosts],
  }
}
