// A provider's stream, gathered into one reply.
import { randomUUID } from 'node:crypto'
import type { LanguageModelV4StreamPart, SharedV4ProviderMetadata } from '@ai-sdk/provider'
import type { EntryBody, ReplyPart } from '@shared/conversation'
import { Fault } from './failure'
import type { Delta, Reply } from './model'
import { isEmpty } from './prompt'

type Prose = Exclude<ReplyPart, { type: 'call' }>

export async function readReply(
  stream: AsyncIterable<LanguageModelV4StreamPart>,
  history: readonly EntryBody[],
  onDelta: (delta: Delta) => void,
): Promise<Reply> {
  const parts: ReplyPart[] = []
  const open = new Map<string, Prose>()
  let reply: Reply | undefined

  function prose(type: Prose['type'], id: string): Prose {
    const known = open.get(`${type} ${id}`)
    if (known) return known
    const part: Prose = { type, text: '' }
    open.set(`${type} ${id}`, part)
    parts.push(part)
    return part
  }

  for await (const event of stream) {
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = event.type.startsWith('text') ? 'text' : 'reasoning'
        const part = prose(type, event.id)
        keep(part, event.providerMetadata)
        if (event.type.endsWith('end')) open.delete(`${type} ${event.id}`)
        if (!('delta' in event) || !event.delta) break
        part.text += event.delta
        onDelta({ type, delta: event.delta })
        break
      }
      case 'tool-call': {
        const id = unusedId(event.toolCallId, history, parts)
        const part: ReplyPart = { type: 'call', id, name: event.toolName, input: event.input }
        keep(part, event.providerMetadata)
        parts.push(part)
        break
      }
      case 'error':
        throw event.error
      case 'finish': {
        const reason = event.finishReason.unified
        if (reason === 'error' || reason === 'interrupted') throw new Fault('models.dropped')
        if (reason === 'content-filter' && isEmpty(parts)) throw new Fault('models.filtered')
        const { inputTokens, outputTokens } = event.usage
        const usage = { inputTokens: inputTokens.total ?? 0, outputTokens: outputTokens.total ?? 0 }
        reply = { parts, cutOff: reason === 'length', usage }
      }
    }
  }
  if (!reply) throw new Fault('models.dropped')
  return reply
}

function keep(part: ReplyPart, metadata: SharedV4ProviderMetadata | undefined): void {
  for (const [provider, data] of Object.entries(metadata ?? {})) {
    part.providerData = { ...part.providerData, [provider]: { ...part.providerData?.[provider], ...data } }
  }
}

/** Some servers give no ids, and some count from zero in every reply. */
function unusedId(id: string, history: readonly EntryBody[], current: ReplyPart[]): string {
  const usedIn = (parts: ReplyPart[]) => parts.some((part) => part.type === 'call' && part.id === id)
  const taken = usedIn(current) || history.some((entry) => entry.type === 'reply' && usedIn(entry.parts))
  return id && !taken ? id : `call_${randomUUID().replaceAll('-', '').slice(0, 24)}`
}
