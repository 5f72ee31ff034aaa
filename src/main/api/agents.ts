import type { TurnEndReason } from '@shared/events'
import type { Mode } from '@shared/workflow'

/** A kind of sub-agent that the user has defined. */
export interface AgentKind {
  name: string
  description: string
  prompt: string
  mode?: Mode
  /** `PROVIDER/ID`. */
  model?: string
}

export interface Delegation {
  task: string
  mode?: Mode
  /** The name of an `AgentKind`. */
  agent?: string
}

export interface Delegated {
  conversationId: string
  name: string
  /** The one that it ran in, which is never wider than its parent's. */
  mode: Mode
  reason: TurnEndReason
  answer: string
  /** Why it ended early, if it did. */
  cause?: string
  editedFiles: string[]
}
