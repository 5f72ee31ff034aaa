// How a push changes the open conversation.
import type { Transcript } from '@shared/ipc'
import { advance, innermost, type LiveEvent } from '@shared/live'
import { addUsage, NO_USAGE } from '@shared/usage'
import { todosIn } from '@shared/workflow'

export function withEvent(transcript: Transcript, event: LiveEvent): Transcript {
  const { entries } = transcript
  const next = { ...transcript, live: advance(transcript.live, event) }
  if (event.type === 'entry') {
    const { entry } = event
    if (entries.some(({ id }) => id === entry.id)) return next
    next.entries = [...entries, entry]
    next.todos = todosIn(entry) ?? next.todos
    if (entry.type === 'mode') next.mode = entry.mode
  }
  const turn = next.entries.at(-1)?.turn
  // What a sub-agent uses belongs to the turn that runs it.
  const inner = innermost(event)
  if (inner.type === 'entry' && 'usage' in inner.entry && inner.entry.usage && turn !== undefined)
    next.usage = { ...next.usage, [turn]: addUsage(next.usage[turn] ?? NO_USAGE, inner.entry.usage) }
  return next
}

/** A snapshot holds only the latest entries. The earlier ones that lead up to it stay, and so does the reader's place. */
export function withEarlier(next: Transcript | undefined, shown: Transcript | undefined): Transcript | undefined {
  if (!next?.hasEarlier || next.conversationId !== shown?.conversationId) return next
  const overlap = shown.entries.findIndex(({ id }) => id === next.entries[0]?.id)
  if (overlap < 0) return next
  return { ...next, entries: [...shown.entries.slice(0, overlap), ...next.entries], hasEarlier: shown.hasEarlier }
}
