import type { shellChannels } from '@shared/channels/shell'
import { UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import { exportFile } from './file-dialogs'
import type { Handlers } from './handlers'
import { enableCommands } from './menu'

export const shellHandlers: Handlers<keyof typeof shellChannels> = {
  'window.ready': (desk) => desk.greet(),
  'editor.open': async (desk, { conversationId, path, line }) => {
    const root = conversationId ? desk.conversationWith(conversationId).root : desk.project()?.root
    if (!root) throw new UserError('ui.gone')
    return (await import('./editor')).openInEditor(desk.core.settings(root).settings.editor, { root, path, line })
  },
  'conversation.export': async ({ core, conversationWith }, { conversationId }, window) => {
    const conversation = conversationWith(conversationId)
    const { exportName, toMarkdown } = await import('../conversation/export')
    const filters = [{ name: t('export.format'), extensions: ['md'] }]
    await exportFile(window, { title: t('export.title'), name: exportName(conversation), filters }, () =>
      toMarkdown(conversation, core.entries(conversationId)),
    )
  },
  'conversation.all': ({ core }) => core.recentProjects().flatMap(({ id }) => core.conversations(id)),
  'menu.update': (_desk, { enabled }) => enableCommands(enabled),
}
