import { basename } from 'node:path'
import { Notification, type BrowserWindow } from 'electron'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'

/** Tells the user that a conversation wants them, unless the window is in front. */
export function createNotifier(getWindow: () => BrowserWindow | undefined, open: (conversation: Conversation) => void) {
  /** The latest of each conversation. One that nothing holds is collected, and its click is lost. */
  const shown = new Map<string, Notification>()

  return (conversation: Conversation, why: 'waiting' | 'done' | 'failed'): void => {
    shown.get(conversation.id)?.close()
    shown.delete(conversation.id)
    const window = getWindow()
    if (!window || window.isDestroyed() || (window.isVisible() && window.isFocused())) return
    if (!Notification.isSupported()) return
    const notification = new Notification({
      title: conversation.title || t('ui.newConversation'),
      body: t(`attention.${why}`, { project: basename(conversation.root) }),
    })
    notification.on('click', () => open(conversation))
    shown.set(conversation.id, notification)
    notification.show()
  }
}
