import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, dialog } from 'electron'
import type { memoryChannels } from '@shared/channels/memory'
import { codeOf, messageOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import type { Handlers } from './handlers'
import { openMemoryWindow } from './memory-window'

const MAX_IMPORT_MB = 32

const filters = () => [{ name: t('memoryWindow.format'), extensions: ['json'] }]

async function readNotes(file: string): Promise<Uint8Array> {
  const unreadable = (error: unknown): never => {
    throw new UserError('memoryWindow.unreadable', { file, cause: codeOf(error) ?? messageOf(error) })
  }
  const { size } = await stat(file).catch(unreadable)
  if (size > MAX_IMPORT_MB * 2 ** 20) throw new UserError('memoryWindow.tooLarge', { file, limit: MAX_IMPORT_MB })
  return readFile(file).catch(unreadable)
}

export const memoryHandlers: Handlers<keyof typeof memoryChannels> = {
  'memory.open': openMemoryWindow,
  'memory.projects': (desk) => ({ projects: desk.core.recentProjects(), openId: desk.openProjectId() }),
  'memory.search': ({ core }, query) => core.search(query),
  'memory.show': (desk, { conversationId, entryId, match }) => {
    const { id } = desk.conversationWith(conversationId)
    if (entryId !== undefined && !desk.core.entries(id).some((entry) => entry.id === entryId))
      desk.core.history.follow(id, entryId)
    desk.openConversation(id)
    desk.send({ type: 'reveal', entryId, match })
  },
  'memory.waking': ({ core }, { projectId }) => core.notes.waking(projectId),
  'memory.export': async ({ core }, { projectId }, window) => {
    const { canceled, filePath: file } = await dialog.showSaveDialog(window, {
      title: t('memoryWindow.export'),
      defaultPath: join(app.getPath('home'), 'outrigger-notes.json'),
      filters: filters(),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    if (canceled || !file) return undefined
    await writeFile(file, core.notes.export(projectId)).catch((error: unknown) => {
      throw new UserError('export.failed', { file, cause: codeOf(error) ?? messageOf(error) })
    })
    return { file }
  },
  'memory.import': async (desk, { projectId }, window) => {
    const { canceled, filePaths } = await dialog.showOpenDialog(window, {
      title: t('memoryWindow.import'),
      filters: filters(),
      properties: ['openFile'],
    })
    if (canceled || !filePaths[0]) return undefined
    const counts = desk.core.notes.import(await readNotes(filePaths[0]), projectId)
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
