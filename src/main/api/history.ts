import type { MessageHit } from '@shared/memory'

export interface PastMessage {
  /** Its place in the conversation, from 1. Every branch counts, so it never changes. */
  number: number
  role: MessageHit['role']
  createdAt: number
  text: string
  /** A retry or an edit took its place. */
  superseded: boolean
}

export interface Transcript {
  title: string
  total: number
  /** From the first that was asked for, and enough to fill a result. */
  messages: PastMessage[]
}

export type NumberedHit = MessageHit & Pick<PastMessage, 'number'>

/** Every conversation of the project, this one included. */
export interface PastConversations {
  /** The best match comes first. */
  search(query: string, limit: number): Promise<NumberedHit[]>
  /** Undefined if the project has no such conversation. */
  read(conversationId: string, from: number, to?: number): Promise<Transcript | undefined>
}
