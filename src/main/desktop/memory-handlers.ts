import { readFile, stat } from 'node:fs/promises'
import type { memoryChannels } from '@shared/channels/memory'
import { causeOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import { exportFile, pickPath } from './file-dialogs'
import type { Handlers } from './handlers'
import { openMemoryWindow } from './memory-window'

const MAX_IMPORT_MB = 32

const filters = () => [{ name: t('memoryWindow.format'), extensions: ['json'] }]

async function readNotes(file: string): Promise<Uint8Array> {
  const unreadable = (error: unknown): never => {
    throw new UserError('memoryWindow.unreadable', { file, cause: causeOf(error) })
  }
  const { size } = await stat(file).catch(unreadable)
  if (size > MAX_IMPORT_MB * 2 ** 20) throw new UserError('memoryWindow.tooLarge', { file, limit: MAX_IMPORT_MB })
  return readFile(file).catch(unreadable)
}

export const memoryHandlers: Handlers<keyof typeof memoryChannels> = {
  'memory.open': openMemoryWindow,
  'memory.projects': (desk) => ({ projects: desk.core.recentProjects(), openId: desk.project()?.id }),
  'memory.search': ({ core }, query) => core.search(query),
  'memory.show': (desk, { conversationId, entryId, match }) => {
    const { id } = desk.conversationWith(conversationId)
    if (entryId !== undefined && !desk.core.entries(id).some((entry) => entry.id === entryId))
      desk.core.history.follow(id, entryId)
    desk.openConversation(id)
    desk.send({ type: 'reveal', entryId, match })
  },
  'memory.waking': ({ core }, { projectId }) => core.notes.waking(projectId),
  'memory.export': ({ core }, { projectId }, window) =>
    exportFile(window, { title: t('memoryWindow.export'), name: 'outrigger-notes.json', filters: filters() }, () =>
      core.notes.export(projectId),
    ),
  'memory.import': async (desk, { projectId }, window) => {
    const file = await pickPath(window, {
      title: t('memoryWindow.import'),
      filters: filters(),
      properties: ['openFile'],
    })
    if (!file) return undefined
    const counts = desk.core.notes.import(await readNotes(file), projectId)
    desk.send({ type: 'stored' })
    return counts
  },
  'note.find': ({ core }, { id }) => core.notes.find(id),
  'note.add': (desk, { text, projectId }) => {
    desk.core.notes.add(text, projectId)
    desk.send({ type: 'stored' })
  },
  'note.change': (desk, { id, change }) => {
    desk.core.notes.change(id, change)
    desk.send({ type: 'stored' })
  },
}
