import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, dialog, type BrowserWindow } from 'electron'
import type { shellChannels } from '@shared/channels/shell'
import type { Conversation } from '@shared/conversation'
import { codeOf, messageOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import { exportName, toMarkdown } from '../app/export'
import type { Desk } from './desk'
import { openInEditor } from './editor'
import type { Handlers } from './handlers'
import { enableCommands } from './menu'

function conversationWith(desk: Desk, id: string): Conversation {
  const conversation = desk.core.conversation(id)
  if (!conversation) throw new UserError('ui.gone')
  return conversation
}

async function exportConversation(desk: Desk, conversation: Conversation, window: BrowserWindow): Promise<void> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title: t('export.title'),
    defaultPath: join(app.getPath('home'), exportName(conversation)),
    filters: [{ name: t('export.format'), extensions: ['md'] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  })
  if (canceled || !filePath) return
  await writeFile(filePath, toMarkdown(conversation, desk.core.entries(conversation.id))).catch((error: unknown) => {
    throw new UserError('export.failed', { file: filePath, cause: codeOf(error) ?? messageOf(error) })
  })
}

export const shellHandlers: Handlers<keyof typeof shellChannels> = {
  'editor.open': (desk, { conversationId, path, line }) => {
    const root = conversationId ? conversationWith(desk, conversationId).root : desk.openRoot()
    if (!root) throw new UserError('ui.gone')
    return openInEditor(desk.core.settings(root).settings.editor, { root, path, line })
  },
  'conversation.export': (desk, { conversationId }, window) =>
    exportConversation(desk, conversationWith(desk, conversationId), window),
  'conversation.all': ({ core }) => core.recentProjects().flatMap(({ id }) => core.conversations(id)),
  'menu.update': (_desk, { enabled }) => enableCommands(enabled),
}
