// The main process holds a turn's queue only in memory, so a copy of each message stays here until it is stored.
import type { Entry, Message } from '@shared/conversation'
import { phrase } from '@shared/i18n'
import type { Input, Outcome, Push, Transcript } from '@shared/ipc'
import type { QueuedMessage } from '@shared/live'
import { notify, request, useApp } from '../state/app'
import { changeUnsent, getUnsent, unsentLoaded, withReturned, type Steered } from '../state/unsent'

export type Sendable = Input<'turn.steer'>['message']

const isSame = (a: Message, b: Message): boolean =>
  a.text === b.text && (a.attachments?.length ?? 0) === (b.attachments?.length ?? 0)

function without(copies: Steered[], message: Message): Steered[] {
  const index = copies.findIndex((copy) => isSame(copy.message, message))
  return index < 0 ? copies : copies.toSpliced(index, 1)
}

function returnToComposer(conversationId: string, messages: Message[]): void {
  const steered = messages.reduce(without, getUnsent(conversationId).steered)
  changeUnsent(conversationId, { ...withReturned(conversationId, messages), steered })
}

function noteDelivery(conversationId: string, entry: Entry): void {
  if (entry.type !== 'user') return
  const { steered } = getUnsent(conversationId)
  const index = steered.findIndex(({ message, after }) => entry.id > after && isSame(message, entry))
  if (index < 0) return
  // One entry cannot stand for two equal messages.
  const rest = steered.toSpliced(index, 1).map((copy) => ({ ...copy, after: Math.max(copy.after, entry.id) }))
  changeUnsent(conversationId, { steered: rest })
}

/** Catches up on what happened while the conversation was not shown, or the app not running. */
async function reconcile({ conversationId, entries, hasEarlier, live }: Transcript): Promise<void> {
  const copies = getUnsent(conversationId).steered
  if (copies.length === 0) return
  const after = Math.min(...copies.map((copy) => copy.after))
  while (hasEarlier && entries[0] && entries[0].id > after) {
    const page = await window.outrigger.request('conversation.earlier', { conversationId, before: entries[0].id })
    if (!page.ok) break
    entries = [...page.value.entries, ...entries]
    hasEarlier = page.value.hasEarlier
  }
  for (const entry of entries) noteDelivery(conversationId, entry)
  if (live) return
  const lost = getUnsent(conversationId).steered.map(({ message }) => message)
  returnToComposer(conversationId, lost)
}

async function receive(push: Push): Promise<void> {
  if (push.type === 'unsent') returnToComposer(push.conversationId, push.messages)
  else if (push.type === 'view' && push.transcript) await reconcile(push.transcript)
  else if (push.type === 'turn' && push.event.type === 'entry') noteDelivery(push.conversationId, push.event.entry)
}

window.outrigger.listen((push) => void unsentLoaded.then(() => receive(push)))

/** Queues a message in the running turn. The value is false if the turn has just ended. */
export async function steer(conversationId: string, message: Sendable): Promise<Outcome<boolean>> {
  const { transcript } = useApp.getState()
  const after = (transcript?.conversationId === conversationId && transcript.entries.at(-1)?.id) || 0
  changeUnsent(conversationId, { steered: [...getUnsent(conversationId).steered, { message, after }] })
  const outcome = await window.outrigger.request('turn.steer', { conversationId, message })
  const queued = outcome.ok ? outcome.value : undefined
  // The copy takes the expanded text of a slash command, or the stored entry would not match it.
  const steered = getUnsent(conversationId).steered.flatMap((copy) => {
    if (copy.message !== message) return copy
    return queued ? { ...copy, message: { ...message, text: queued.text } } : []
  })
  changeUnsent(conversationId, { steered })
  return outcome.ok ? { ok: true, value: queued !== undefined } : outcome
}

export async function takeBack(conversationId: string, { id: messageId, ...message }: QueuedMessage): Promise<void> {
  const outcome = await request('turn.takeBack', { conversationId, messageId })
  if (!outcome.ok) return
  if (outcome.value) returnToComposer(conversationId, [message])
  else notify({ level: 'info', text: phrase('composer.takeBack.late') })
}
