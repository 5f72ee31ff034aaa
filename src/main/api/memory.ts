// What outlasts a conversation: the notes, and the transcripts of past conversations.
import type { MessageHit, Note, NoteScope } from '@shared/memory'

export interface Noted {
  note: Note
  outcome: 'added' | 'replaced' | 'repeated'
  /** Another note that says nearly the same. */
  similar?: Note
}

/** The project's notes and the global ones. An unknown id, or text that cannot be kept, is a `ToolError`. */
export interface Memory {
  /** Returns the scope and the text of a note or a summary. */
  scopeOf(id: string): { scope: NoteScope; text: string }
  /** A replaced note keeps its id, and its scope unless one is given. */
  note(text: string, options: { scope?: NoteScope; replaces?: string }): Noted
  /** The best matches, a line each. */
  recall(query: string): string[]
  wake(): string
  /** Returns how many summaries went with it. */
  forget(id: string): number
  zoom(id: string): string[]
  /** Returns the summary's id. */
  compress(ids: string[], summary: string): string
}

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
  /** The messages from the first that was asked for, as many as fill a result. */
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
