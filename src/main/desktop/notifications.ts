import { basename } from 'node:path'
import { Notification, type BrowserWindow } from 'electron'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { LiveEvent } from '@shared/live'

function attentionFor(event: LiveEvent): 'waiting' | 'done' | 'failed' | undefined {
  if (event.type === 'questions') return event.questions.length > 0 ? 'waiting' : undefined
  if (event.type !== 'turn_end' || event.reason === 'stopped') return undefined
  return event.reason === 'done' ? 'done' : 'failed'
}

/** Tells the user that a conversation wants them, unless the window is in front. */
export function createNotifier(window: BrowserWindow, open: (conversation: Conversation) => void) {
  /** The latest of each conversation. One that nothing holds is collected, and its click is lost. */
  const shown = new Map<string, Notification>()

  return (conversation: Conversation, event: LiveEvent): void => {
    const why = attentionFor(event)
    if (!why) return
    shown.get(conversation.id)?.close()
    shown.delete(conversation.id)
    if (window.isDestroyed() || (window.isVisible() && window.isFocused())) return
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
