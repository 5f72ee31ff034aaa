import type { EntryBody, ReplyPart, Usage } from '@shared/conversation'

export interface ToolSpec {
  name: string
  description: string
  /** JSON Schema. */
  parameters: Record<string, unknown>
}

export interface ModelRequest {
  system: string
  /** Every call in them has its result. */
  entries: readonly EntryBody[]
  tools: readonly ToolSpec[]
}

export interface Reply {
  /** Calls have ids that are unique in the conversation. */
  parts: ReplyPart[]
  /** The output limit ended the reply, so its last call may be incomplete. */
  cutOff: boolean
  usage: Usage
}

export type Delta = { type: 'text' | 'reasoning'; delta: string }

export interface Model {
  /** `PROVIDER/ID`. */
  name: string
  vision: boolean
  /** Streams one reply. A failure is a `UserError`; an abort rejects with the signal's reason. */
  reply(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply>
}
