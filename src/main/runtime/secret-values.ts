// Finds the secret files that a project's programs are likely to read, and so to print from.
import { opendirSync, readdirSync, statSync, type Dirent } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { attempt } from '@shared/errors'
import { monorepoFolders } from '../base/repository'
import { showsPartOf, type Credential } from '../policy/git-credentials'
import { credentialPlaces, isExample, secretNameTest } from '../policy/secret-files'
import { credentialsInSecretFile } from '../policy/secret-values'
import { startOf } from '../workspace/path-permissions'
import { pathJudgeOf } from './agent'
import type { Workspace } from './lifetimes'

/** This reaches `apps/web/config/.env`. Each turn searches once, on the main thread, so the search is bounded. */
const MAX_DEPTH = 3
const MAX_ENTRIES = 5000
/** A folder of data or pictures must neither slow the search down nor use it up. */
const MAX_FOLDER_ENTRIES = 500
const MAX_FILE_BYTES = 64 * 1024
const SKIPPED_FOLDER =
  /^(\.(git|next|venv|cache)|node_modules|site-packages|venv|vendor|target|dist|build|__pycache__)$/

function firstEntriesOf(folder: string, limit: number): Dirent[] {
  const entries: Dirent[] = []
  const opened = opendirSync(folder)
  try {
    for (let entry; entries.length < limit && (entry = opened.readSync());) entries.push(entry)
    return entries
  } finally {
    opened.closeSync()
  }
}

function stampOf(path: string): string | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }))
  return stats && `${stats.size} ${stats.ctimeMs}`
}

/** The folders under `root` that hold such a file. The nearest are searched first. */
function foldersWith(root: string, isWanted: (path: string) => boolean): string[] {
  const found = new Set<string>()
  const queue = [{ folder: root, depth: 0 }]
  let count = 0
  for (const { folder, depth } of queue) {
    if (count > MAX_ENTRIES) break
    const limit = depth === 0 ? MAX_ENTRIES : MAX_FOLDER_ENTRIES
    for (const entry of attempt(() => firstEntriesOf(folder, limit)) ?? []) {
      count++
      const path = `${folder}/${entry.name}`
      if (!entry.isDirectory()) {
        if (isWanted(path)) found.add(dirname(path))
      } else if (depth < MAX_DEPTH && !SKIPPED_FOLDER.test(entry.name)) queue.push({ folder: path, depth: depth + 1 })
    }
  }
  return [...found]
}

const usersFiles = (): string[] => [
  ...credentialPlaces(homedir(), process.env, delimiter),
  ...['.aws/credentials', '.kube/config', '.npmrc', '.pypirc', '.docker/config.json'].map((name) =>
    join(homedir(), name),
  ),
]

/** Returns a function that gives those values of secret files which a text holds, in whole or in part. */
export function followSecretValues(workspace: Workspace): (text: string) => Credential[] {
  const { root } = workspace.project
  let places: { folders: string[]; files: string[]; isWanted: (path: string) => boolean } | undefined
  /** Earlier values are kept, since a command can print one and then change the file. */
  const byFile = new Map<string, { stamp: string; values: Credential[]; isSecret?: boolean }>()
  const byFolder = new Map<string, { stamp?: string; paths: string[] }>()

  function findPlaces(): NonNullable<typeof places> {
    const isWanted = secretNameTest(workspace.grants().settings.secretFiles, root, homedir())
    const folders = [...new Set([...monorepoFolders(root), ...foldersWith(root, isWanted)])]
    return { folders, files: usersFiles(), isWanted }
  }

  function learn(path: string): void {
    const stamp = stampOf(path)
    const known = byFile.get(path)
    if (stamp === undefined || known?.stamp === stamp) return
    const text = Buffer.from(startOf(path, MAX_FILE_BYTES), 'latin1').toString()
    byFile.set(path, { stamp, values: [...(known?.values ?? []), ...credentialsInSecretFile(text)] })
  }

  function filesIn(folder: string, isWanted: (path: string) => boolean): string[] {
    const stamp = stampOf(folder)
    const known = byFolder.get(folder)
    if (known && known.stamp === stamp) return known.paths
    const paths = (attempt(() => readdirSync(folder)) ?? []).map((name) => `${folder}/${name}`).filter(isWanted)
    byFolder.set(folder, { stamp, paths })
    return paths
  }

  return (text) => {
    const { folders, files, isWanted } = (places ??= findPlaces())
    // A `.env` that is made during the turn lies at the top, or beside its example.
    for (const path of [...folders.flatMap((folder) => filesIn(folder, isWanted)), ...files]) learn(path)
    const published = new Set(
      [...byFile].flatMap(([path, { values }]) => (isExample(path) ? values.map(({ secret }) => secret) : [])),
    )
    return [...byFile].flatMap(([path, file]) => {
      const shown = file.values.filter(({ secret }) => !published.has(secret) && showsPartOf(text, secret))
      // Judging a file may start git, so that waits until one of its values turns up.
      return shown.length > 0 && (file.isSecret ??= pathJudgeOf(workspace).isSecret(path)) ? shown : []
    })
  }
}
