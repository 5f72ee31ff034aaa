// Keeps git's credentials and the values of secret files from the model, and their mask out of files and commands.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { EntryBody } from '@shared/conversation'
import { attempt } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { ChangeSet } from '../api/files'
import { ToolError } from '../api/tool'
import { credentialsInSettings, MASK, maskCredentials, type Credential } from '../policy/git-credentials'
import { commonFolderOf, gitFolderOf } from '../workspace/git-folders'
import { showPath, upwards } from '../workspace/paths'
import type { Stage } from '../workspace/stage'
import type { NewEntry, Workspace } from './lifetimes'
import type { RunnableCall } from './prepare'
import { followSecretValues } from './secret-values'

const MAX_SETTINGS_BYTES = 1024 * 1024
const NOTE = `[${MASK} stands for a credential that you may not see. Keep it out of edits and commands.]`

const statOf = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }))

function textAt(path: string): string {
  const stats = statOf(path)
  return (stats?.isFile() && stats.size <= MAX_SETTINGS_BYTES && attempt(() => readFileSync(path, 'utf8'))) || ''
}

/** A submodule's name may have several parts, and it may have submodules of its own. */
function submoduleSettings(folder: string): string[] {
  if (!statOf(folder)?.isDirectory()) return []
  if (statOf(join(folder, 'HEAD'))) return [join(folder, 'config'), ...submoduleSettings(join(folder, 'modules'))]
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
  return entries.filter((entry) => entry.isDirectory()).flatMap(({ name }) => submoduleSettings(join(folder, name)))
}

function repositorySettings(folder: string): string[] {
  if (!statOf(join(folder, '.git'))) return []
  const own = gitFolderOf(folder)
  const common = commonFolderOf(own)
  return [
    join(folder, '.gitmodules'),
    join(folder, '.lfsconfig'),
    join(common, 'config'),
    join(own, 'config.worktree'),
    ...submoduleSettings(join(common, 'modules')),
  ]
}

/** The files are read directly: this follows every call, and starting git would take longer than most calls do. */
function credentialsAround(root: string): Credential[] {
  const { env } = process
  const files = new Set([
    ...[...upwards(root)].flatMap(repositorySettings),
    join(homedir(), '.gitconfig'),
    join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'config'),
    env.GIT_CONFIG_GLOBAL ?? '',
    env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig',
  ])
  const texts: string[] = []
  for (const file of files) {
    const text = textAt(file)
    texts.push(text)
    for (const [, included = ''] of text.matchAll(/^\s*path\s*=\s*"?([^"\r\n#;]+)/gim))
      files.add(resolve(dirname(file), included.trim().replace(/^~(?=\/)/, homedir())))
  }
  for (let index = 0; env[`GIT_CONFIG_KEY_${index}`]; index++) {
    const key = env[`GIT_CONFIG_KEY_${index}`] ?? ''
    texts.push(`${key}\n${key.split('.').at(-1)} = ${env[`GIT_CONFIG_VALUE_${index}`]}`)
  }
  return texts.flatMap(credentialsInSettings)
}

/**
 * Gives an entry as the model may read it. What the user typed stays as it is. With a `workspace`, the values of its
 * secret files are masked too, in all that a program may have printed.
 */
export function createMasker(root: string, workspace?: Workspace): (entry: NewEntry) => EntryBody {
  const secretValuesIn = workspace && followSecretValues(workspace)
  // Earlier ones are kept, since a command can print a token and then remove it from the settings.
  const known = new Map<string, Credential>()
  function learn(): void {
    for (const credential of credentialsAround(root)) known.set(JSON.stringify(credential), credential)
  }
  learn()
  function mask(text: string, more: Credential[] = []): string {
    learn()
    const masked = maskCredentials(text, [...known.values(), ...more])
    return masked === text || text.includes(NOTE) ? masked : `${masked}\n${NOTE}`
  }
  const maskOutput = (text: string): string => mask(text, secretValuesIn?.(text))
  return ({ showsSecret, ...entry }) => {
    if (entry.type === 'result' || entry.type === 'reminder')
      return { ...entry, text: showsSecret ? mask(entry.text) : maskOutput(entry.text) }
    // The window attaches this output when the user asks the agent to fix a failure.
    if (entry.type === 'checks')
      return { ...entry, results: entry.results.map((result) => ({ ...result, output: maskOutput(result.output) })) }
    if (entry.type === 'instructions' || entry.type === 'feedback') return { ...entry, text: mask(entry.text) }
    if (entry.type !== 'user' || !entry.attachments) return entry
    const attachments = entry.attachments.map((it) => (it.kind === 'text' ? { ...it, text: mask(it.text) } : it))
    return { ...entry, attachments }
  }
}

const holdsMask = ({ args }: RunnableCall): boolean => JSON.stringify(args).includes(MASK)

/** For a call whose effects are no change set, and so cannot be checked afterwards. */
export function assertPassesNoMask(call: RunnableCall): void {
  if (!holdsMask(call)) return
  throw new ToolError(
    `Nothing was run, because ${MASK} only stands for a credential and would be taken for the real one`,
    { advice: 'Name the remote or the variable instead of its value, or ask the user to do this.' },
  )
}

/** A file that has the mask's own words, as a saved transcript may, can still be edited. */
export async function assertWritesNoMask(call: RunnableCall, changes: ChangeSet, stage: Stage): Promise<void> {
  if (!holdsMask(call)) return
  async function masksIn(state: PathState): Promise<number> {
    const bytes = state.kind === 'file' ? await stage.blobs.get(state.hash) : undefined
    // Without its NULs, ASCII in UTF-16 reads as in every other encoding.
    return (bytes?.toString('latin1').replaceAll('\0', '') ?? '').split(MASK).length - 1
  }
  for (const { path, before, after } of changes) {
    if ((await masksIn(after)) <= (await masksIn(before))) continue
    throw new ToolError(
      `Nothing was changed, because ${MASK} would be saved in ${showPath(stage.root, path)} in place of the credential that it stands for`,
      { advice: 'Edit only the text around it, or ask the user to make this change.' },
    )
  }
}
