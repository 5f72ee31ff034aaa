// The channels of the memory window.
import { readFile, stat } from 'node:fs/promises'
import type { memoryChannels } from '@shared/channels/memory'
import { causeOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import { exportFile } from './host'
import type { Handlers } from './window-state'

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
  'memory.open': (_state, _input, host) => host.openMemoryWindow(),
  'memory.projects': (state) => ({ projects: state.core.recentProjects(), openId: state.project()?.id }),
  'memory.search': ({ core }, query) => core.search(query),
  'memory.show': (state, { conversationId, entryId, match }) => {
    const { id } = state.conversationWith(conversationId)
    if (entryId !== undefined && !state.core.entries(id).some((entry) => entry.id === entryId))
      state.core.history.follow(id, entryId)
    state.openConversation(id)
    state.send({ type: 'reveal', entryId, match })
  },
  'memory.waking': ({ core }, { projectId }) => core.notes.waking(projectId),
  'memory.export': ({ core }, { projectId }, host) =>
    exportFile(host, { title: t('memoryWindow.export'), name: 'outrigger-notes.json', filters: filters() }, () =>
      core.notes.export(projectId),
    ),
  'memory.import': async (state, { projectId }, host) => {
    const file = await host.pickFile({ title: t('memoryWindow.import'), filters: filters() })
    if (!file) return undefined
    const counts = state.core.notes.import(await readNotes(file), projectId)
    state.send({ type: 'stored' })
    return counts
  },
  'note.find': ({ core }, { id }) => core.notes.find(id),
  'note.add': (state, { text, projectId }) => {
    state.core.notes.add(text, projectId)
    state.send({ type: 'stored' })
  },
  'note.change': (state, { id, change }) => {
    state.core.notes.change(id, change)
    state.send({ type: 'stored' })
  },
}
