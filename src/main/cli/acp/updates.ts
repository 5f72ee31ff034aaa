// A turn's events, or a stored conversation, as session updates.
import { randomUUID } from 'node:crypto'
import type { AgentContext, ContentBlock, SessionUpdate, ToolKind } from '@agentclientprotocol/sdk'
import pLimit from 'p-limit'
import {
  todosIn,
  type Attachment,
  type ContextUse,
  type Entry,
  type ToolCall,
  type ToolResult,
} from '@shared/conversation'
import { messageOf } from '@shared/errors'
import type { TurnEvent } from '@shared/events'
import { phrase, say, t, type Phrase } from '@shared/i18n'
import { tokensIn } from '@shared/usage'
import { parseExact } from '../../base/exact-json'
import type { Need } from '../../api/tool'
import type { Core } from '../../app/core'
import { tell } from '../report'
import { usageUpdateOf } from './usage'
import { contentOf, locationsOf } from './views'

interface OpenCall {
  /** The id that the editor knows. */
  toolCallId: string
  /** The id that the model gave. */
  callId: string
  /** The sub-agent that makes it. */
  from?: string
}

export interface Updates {
  onEvent(event: TurnEvent): void
  replay(entries: Entry[]): void
  notice(text: Phrase): void
  send(update: SessionUpdate): void
  /** Sends how full the context was at the latest entry that says so, and the cost so far. */
  reportUsage(): void
  /** Oldest first. */
  openCalls(): OpenCall[]
  /** Resolves once everything so far is written. */
  sent(): Promise<void>
}

type Subagent = { conversationId: string; name: string }

/** By the first thing that a tool uses. */
const KINDS: Partial<Record<Need['kind'], ToolKind>> = {
  command: 'execute',
  input: 'execute',
  write: 'edit',
  document: 'edit',
  removeFile: 'delete',
  removeDir: 'delete',
  read: 'read',
  lookup: 'search',
  agent: 'think',
}

export const titleFor = (title: Phrase, from?: string): string =>
  from ? t('acp.bySubagent', { title: say(title), name: from }) : say(title)

const contextOf = (entry: Entry): ContextUse | undefined => ('context' in entry ? entry.context : undefined)

const blockOf = (item: Attachment): ContentBlock =>
  item.kind === 'image'
    ? { type: 'image', mimeType: item.mediaType, data: item.base64 }
    : { type: 'resource', resource: { uri: `attachment:${encodeURIComponent(item.name)}`, text: item.text } }

export function createUpdates(core: Core, client: AgentContext, sessionId: string, root: string): Updates {
  const { tools } = core.extensions.current(root, () => {})
  const uses = new Map(tools.map((tool) => [tool.name, tool.uses[0]]))
  const open = new Map<string, OpenCall>()
  const inOrder = pLimit(1)
  let context: ContextUse | undefined

  /** Diffs take a while to read, and nothing may overtake them. */
  function sendLater(build: () => SessionUpdate | Promise<SessionUpdate>): void {
    inOrder(async () => client.notify('session/update', { sessionId, update: await build() })).catch((error: unknown) =>
      tell(messageOf(error)),
    )
  }
  const send = (update: SessionUpdate): void => sendLater(() => update)
  function write(kind: 'text' | 'reasoning', text: string): void {
    const sessionUpdate = kind === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk'
    if (text) send({ sessionUpdate, content: { type: 'text', text } })
  }
  const notice = (text: Phrase): void => write('text', `\n\n> ${say(text).replaceAll('\n', '\n> ')}\n\n`)
  const keyOf = (callId: string, by?: Subagent): string => `${by?.conversationId ?? ''}/${callId}`

  function begin({ id, name, input }: ToolCall, heading: Phrase, by?: Subagent): OpenCall {
    // Some models use an id again, and an editor would then overwrite the earlier call.
    const shown = { toolCallId: randomUUID(), title: titleFor(heading, by?.name) }
    const call = { toolCallId: shown.toolCallId, callId: id, from: by?.name }
    open.set(keyOf(id, by), call)
    const kind = KINDS[uses.get(name) ?? 'action'] ?? 'other'
    send({ sessionUpdate: 'tool_call', ...shown, name, kind, status: 'in_progress', rawInput: parseExact(input) })
    return call
  }

  function finish(result: ToolResult, by?: Subagent): void {
    const { callId, name, title, status, view } = result
    const { toolCallId } = open.get(keyOf(callId, by)) ?? begin({ id: callId, name, input: '{}' }, title, by)
    open.delete(keyOf(callId, by))
    sendLater(async () => ({
      sessionUpdate: 'tool_call_update',
      toolCallId,
      title: titleFor(title, by?.name),
      status: status === 'ok' ? 'completed' : 'failed',
      content: await contentOf(core, root, result),
      locations: locationsOf(root, view),
    }))
  }

  function reportUsage(): void {
    if (context) send(usageUpdateOf(context, Object.values(core.history.usageByTurn(sessionId))))
  }

  function show(entry: Entry): void {
    context = contextOf(entry) ?? context
    if (entry.type === 'result') finish(entry)
    if (entry.type === 'notice') notice(entry.text)
    if (entry.type === 'mode') send({ sessionUpdate: 'current_mode_update', currentModeId: entry.mode })
    if (entry.type === 'compaction')
      notice(phrase('cli.compacted', { before: entry.tokensBefore, after: tokensIn(entry.context) }))
    const entries = todosIn(entry)?.flatMap(({ content, status }) =>
      status === 'cancelled' ? [] : { content, status, priority: 'medium' as const },
    )
    if (entries) send({ sessionUpdate: 'plan', entries })
  }

  function onEvent(event: TurnEvent, by?: Subagent): void {
    if (event.type === 'subagent') onEvent(event.event, event)
    else if (event.type === 'call_start') begin(event.call, event.title, by)
    else if (by) {
      if (event.type === 'entry' && event.entry.type === 'result') finish(event.entry, by)
    } else if (event.type === 'text' || event.type === 'reasoning') write(event.type, event.delta)
    else if (event.type === 'retry') notice(phrase('acp.retry', { cause: say(event.cause) }))
    else if (event.type === 'entry') {
      show(event.entry)
      if (contextOf(event.entry)) reportUsage()
    }
  }

  function replay(entries: Entry[]): void {
    const calls = new Map<string, ToolCall>()
    for (const entry of entries) {
      if (entry.type === 'user') {
        const blocks: ContentBlock[] = [{ type: 'text', text: entry.text }, ...(entry.attachments ?? []).map(blockOf)]
        for (const content of blocks) send({ sessionUpdate: 'user_message_chunk', content })
      }
      for (const part of entry.type === 'reply' ? entry.parts : []) {
        if (part.type === 'call') calls.set(part.id, part)
        else write(part.type, part.text)
      }
      if (entry.type === 'result') {
        const call = calls.get(entry.callId)
        if (call) begin(call, entry.title)
      }
      show(entry)
    }
    reportUsage()
  }

  return {
    onEvent,
    replay,
    notice,
    send,
    reportUsage,
    openCalls: () => [...open.values()],
    sent: () => inOrder(() => {}),
  }
}
