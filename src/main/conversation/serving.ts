// Our tools for another program's agent. Each call is a turn of one conversation, so the window shows it and undo covers it.
import { randomUUID } from 'node:crypto'
import type { Conversation, Entry, EntryBody, Project, ToolResult } from '@shared/conversation'
import type { Ask } from '@shared/questions'
import { NO_USAGE } from '@shared/usage'
import type { ToolSpec } from '../models/model'
import { createMasker } from '../runtime/masking'
import { jsonSchemaOf } from '../api/json-schema'
import { createAgent, createTurn, openWorkspace, resetKnownFiles } from '../runtime/agent'
import type { Services } from '../runtime/lifetimes'
import { runReply } from '../runtime/reply'
import { createConversation, findConversation, idleConversation, insertTurn, setOwner } from '../store/conversations'
import { appendEntry } from '../store/entries'
import { servedTools } from '../tools'
import { self } from '../base/process-identity'
import { closeOpenCalls } from './history'
import { followGrants } from '../workspace/grants'

export interface ServedCall {
  name: string
  args: unknown
  /** The title of the conversation, if this call starts it. */
  title: string
  ask?: Ask
  yes?: boolean
  signal: AbortSignal
}

export interface Serving {
  tools(): (ToolSpec & { isReadOnly: boolean })[]
  /** Calls may overlap. Rejects with a `UserError` if the settings cannot be read. */
  call(call: ServedCall): Promise<ToolResult>
}

export function serveTools(services: Services, project: Project): Serving {
  const { storage, checkpoints } = services
  const { db } = storage
  /** Which files the other agent has been shown, from which follows what it may overwrite. Their text is not kept. */
  const entries: Entry[] = []
  let conversation: Conversation | undefined
  let running = 0

  /** The user may have deleted the conversation, or be talking in it. */
  function claim(title: string): Conversation {
    if (conversation && running > 0) return conversation
    const stored = conversation && findConversation(db, conversation.id)
    const id = stored && !stored.running ? stored.id : createConversation(db, project, title)
    conversation = idleConversation(db, id)
    setOwner(db, id, self)
    return conversation
  }

  async function runCall(claimed: Conversation, { name, args, ask, yes, signal }: ServedCall): Promise<ToolResult> {
    const workspace = openWorkspace(services, project)
    const turnId = insertTurn(db, claimed.id)
    const call = { id: randomUUID(), name, input: JSON.stringify(args ?? {}) }
    const reply: EntryBody = { type: 'reply', model: '', parts: [{ type: 'call', ...call }], usage: NO_USAGE }
    let result: ToolResult | undefined
    const mask = createMasker(project.root, workspace)
    function append(body: EntryBody): void {
      if (body.type === 'instructions') return
      // A call is stored with its result, so that calls which overlap do not come between the two.
      if (body.type === 'result') appendEntry(db, claimed.id, turnId, reply)
      const entry = appendEntry(db, claimed.id, turnId, mask(body))
      if (entry.type !== 'result') return
      result = entry
      if (entry.seen?.length) entries.push({ ...entry, text: '', view: undefined })
    }

    const transcript = { entries, append, emit: () => {} }
    const { turn } = await createTurn(workspace, {
      id: turnId,
      conversation: claimed,
      transcript,
      signal,
      person: ask && { ask },
      yes,
    })
    const model = { name: '', vision: true, contextWindow: Infinity }
    const agent = createAgent(turn, { mode: 'code', model, transcript, tools: servedTools })
    resetKnownFiles(agent, entries)
    await runReply(agent, [call], false)
    await turn.recorder.finishBackground()
    checkpoints.tidy(workspace.grants().settings)
    if (!result) closeOpenCalls([reply]).forEach(append)
    return result as ToolResult
  }

  return {
    tools() {
      const { settings } = followGrants(storage, project.root)()
      return servedTools
        .filter(({ name }) => settings.tools[name]?.enabled !== false)
        .map((tool) => ({
          name: tool.name,
          description: tool.description,
          parameters: jsonSchemaOf(tool),
          isReadOnly: tool.uses.every((use) => use === 'read' || use === 'lookup'),
        }))
    },
    async call(call) {
      const claimed = db.write(() => claim(call.title))
      running++
      try {
        return await runCall(claimed, call)
      } finally {
        if (--running === 0) db.release(() => setOwner(db, claimed.id, null))
      }
    },
  }
}
