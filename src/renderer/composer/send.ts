import type { TextAttachment } from '@shared/conversation'
import { phraseOf } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import { changeUnsent, unsentKey, getUnsent, removeSent } from '../state/unsent'
import { uncoverConversation } from '../state/layout'
import { chooseMode, chosenMode } from '../state/mode'
import { problemWith } from './attach'
import { choicesForNew, clearPendingChoice } from './model-choice'
import { builtInFor } from './slash-commands'
import { steer, type Sendable } from './steering'

interface Target {
  projectId: number
  conversationId?: string
  running: boolean
  /** The editor's chip, as the composer shows it. */
  context?: TextAttachment
}

/** Returns the reason if sending failed. The box is cleared only once the message is safe, so no failure can lose it. */
export async function sendUnsent({ projectId, conversationId, running, context }: Target): Promise<Phrase | undefined> {
  const key = unsentKey(projectId, conversationId)
  const unsent = getUnsent(key)
  const command = builtInFor(unsent.text.trim())
  if (command) {
    changeUnsent(key, { text: '' })
    return void command.run?.(conversationId)
  }
  const attachments = [...unsent.attachments, ...(context ? [context] : [])]
  const problem = problemWith(attachments)
  if (problem) return problem

  try {
    const text = unsent.text.trim()
    // The channel names the media types, and `fitImage` makes no others.
    const message = { text, ...(attachments.length > 0 && { attachments }) } as Sendable
    if (running && conversationId) {
      const queued = await steer(conversationId, message)
      if (!queued.ok) return queued.error
      if (queued.value) return void removeSent(key, unsent, conversationId)
    }
    const started = await window.outrigger.request('turn.start', {
      projectId,
      conversationId,
      message,
      mode: chosenMode(key),
      ...(!conversationId && choicesForNew(projectId)),
    })
    if (!started.ok) return started.error
    chooseMode(key)
    uncoverConversation()
    if (!conversationId) clearPendingChoice(projectId)
    removeSent(key, unsent, started.value.conversationId)
  } catch (error) {
    return phraseOf(error)
  }
}
