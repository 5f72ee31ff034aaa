import { phraseOf } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import { changeDraft, draftKey, draftOf, settleDraft } from '../state/drafts'
import { chooseMode, chosenMode } from '../state/mode'
import { problemWith } from './attach'
import { clearPendingChoice, pendingChoice } from './model-choice'
import { builtInFor } from './slash-commands'
import { steer, type Sendable } from './steering'

interface Target {
  projectId: number
  conversationId?: string
  running: boolean
}

/** Says why, if it failed. The draft goes only once the message is safe, so no failure can lose it. */
export async function sendDraft({ projectId, conversationId, running }: Target): Promise<Phrase | undefined> {
  const key = draftKey(projectId, conversationId)
  const draft = draftOf(key)
  const command = builtInFor(draft.text.trim())
  if (command) {
    changeDraft(key, { text: '' })
    return void command.run?.(conversationId)
  }
  const problem = problemWith(draft.attachments)
  if (problem) return problem

  try {
    const text = draft.text.trim()
    // The channel names the media types, and `fitImage` makes no others.
    const message = { text, ...(draft.attachments.length > 0 && { attachments: draft.attachments }) } as Sendable
    if (running && conversationId) {
      const queued = await steer(conversationId, message)
      if (!queued.ok) return queued.error
      if (queued.value) return void settleDraft(key, draft, conversationId)
    }
    const started = await window.outrigger.request('turn.start', {
      projectId,
      conversationId,
      message,
      mode: chosenMode(key),
      ...(conversationId ? undefined : pendingChoice(projectId)),
    })
    if (!started.ok) return started.error
    chooseMode(key)
    if (!conversationId) clearPendingChoice(projectId)
    settleDraft(key, draft, started.value.conversationId)
  } catch (error) {
    return phraseOf(error)
  }
}
