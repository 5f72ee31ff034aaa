// The system's file dialogs and notifications.
import { basename, join } from 'node:path'
import { app, dialog, Notification, type BrowserWindow, type OpenDialogOptions } from 'electron'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Host } from '../service/host'

export function fileDialogs(parent: BrowserWindow): Pick<Host, 'pickFolder' | 'pickFile' | 'pickSavePath'> {
  async function pickPath(options: OpenDialogOptions): Promise<string | undefined> {
    const { canceled, filePaths } = await dialog.showOpenDialog(parent, options)
    return canceled ? undefined : filePaths[0]
  }
  return {
    pickFolder: (title) => pickPath({ title, properties: ['openDirectory', 'createDirectory'] }),
    pickFile: (options) => pickPath({ ...options, properties: ['openFile'] }),
    async pickSavePath({ name, ...options }) {
      const { canceled, filePath } = await dialog.showSaveDialog(parent, {
        ...options,
        defaultPath: join(app.getPath('home'), name),
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      return canceled ? undefined : filePath
    },
  }
}

/** Tells the user that a conversation wants them, unless the window is in front. */
export function createNotifier(window: BrowserWindow, open: (conversation: Conversation) => void): Host['notify'] {
  /** Each conversation's latest notification. One that nothing holds is garbage-collected, and its click is lost. */
  const shown = new Map<string, Notification>()

  // Windows shows notifications only under the id of the installer's shortcut, which is the package's `appId`.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? 'dev.outrigger.app' : process.execPath)

  /** Bounces the Dock's icon, or flashes the taskbar's, until the user comes back. */
  function drawAttention(): void {
    if (window.isDestroyed() || window.isFocused()) return
    window.flashFrame(true)
  }
  window.on('focus', () => window.flashFrame(false))

  return (conversation, attention) => {
    shown.get(conversation.id)?.close()
    shown.delete(conversation.id)
    if (window.isDestroyed() || (window.isVisible() && window.isFocused())) return
    if (!Notification.isSupported()) return drawAttention()
    const notification = new Notification({
      title: conversation.title || t('ui.newConversation'),
      body: t(`attention.${attention}`, { project: basename(conversation.root) }),
    })
    notification.on('click', () => open(conversation))
    // macOS delivers none for an app without a signature.
    notification.on('failed', drawAttention)
    shown.set(conversation.id, notification)
    notification.show()
  }
}
