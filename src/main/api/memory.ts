import type { Note, NoteScope } from '@shared/memory'

export interface Noted {
  note: Note
  outcome: 'added' | 'replaced' | 'repeated'
  /** Another note that says nearly the same. */
  similar?: Note
}

/** The project's notes and the global ones. An unknown id, or text that cannot be kept, is a `ToolError`. */
export interface Memory {
  /** Of a note or a summary. */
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
