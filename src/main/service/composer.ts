// The channels of the message box. Unsent text is kept in plain files, which can be erased with their conversation:
// the page's IndexedDB would keep deleted text in its log.
import { hash } from 'node:crypto'
import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { composerChannels, Unsent } from '@shared/channels/composer'
import { attempt } from '@shared/errors'
import type { Core } from '../app/core'
import { renameFile } from '../base/rename'
import { filesIn, unsentFolder } from '../store/conversation-files'
import { decode } from '../workspace/text/codec'
import type { Handlers } from './window-state'

export const readUnsent = (home: string): Unsent[] =>
  filesIn(unsentFolder(home))
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => attempt(() => JSON.parse(readFileSync(file, 'utf8')) as Unsent) ?? [])

export function keepUnsent(core: Core, unsent: Unsent): void {
  const { key, part, value } = unsent
  const folder = unsentFolder(core.home)
  // A document's key holds its path, which is no file name.
  const isOfDocument = key.startsWith('revise-')
  const file = join(folder, `${isOfDocument ? hash('sha256', key) : key}.${part}.json`)
  const partial = `${file}.part`
  const isDeleted = !isOfDocument && !key.startsWith('new-') && !core.conversation(key)
  if (value.length === 0 || isDeleted) {
    for (const spent of [file, partial]) rmSync(spent, { force: true })
    return
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  writeFileSync(partial, JSON.stringify(unsent), { mode: 0o600 })
  renameFile(partial, file)
}

/** What a linked editor would save over the file. A window that cannot show the file's bytes learns nothing of it. */
async function unsavedVersion(
  { editors }: Core,
  path: string,
  saved: Buffer,
  encoding: string,
): Promise<Buffer | undefined> {
  const real = attempt(() => realpathSync.native(path))
  if (!real) return undefined
  const unsaved = (await editors.unsaved([real], encoding)).get(real)
  return unsaved && attempt(() => readFileSync(real).equals(saved)) ? unsaved : undefined
}

export const composerHandlers: Handlers<keyof typeof composerChannels> = {
  'composer.unsent': ({ core }) => readUnsent(core.home),
  'composer.keep': ({ core }, unsent) => keepUnsent(core, unsent),
  'composer.paths': async (state, { query, ...place }) =>
    (await import('../workspace/search/fuzzy')).matchPaths(state.workFolderOf(place), query),
  'composer.prompts': ({ core, rootOf }, { projectId }) => core.prompts(rootOf(projectId)),
  'composer.decode': async ({ core, rootOf }, { projectId, bytes, path }) => {
    const { encoding } = core.settings(rootOf(projectId)).settings
    const given = Buffer.from(bytes)
    const unsaved = path ? await unsavedVersion(core, path, given, encoding) : undefined
    return decode(unsaved ?? given, encoding)?.text
  },
}
