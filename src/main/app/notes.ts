// What the user does with the memory.
import type { Note, NoteChange } from '@shared/memory'
import type { Storage } from '../workspace/storage'

/** Each throws a `UserError` for a note that is gone, and for text that is empty, too long or holds a key. */
export interface Notes {
  find(id: string): Note | undefined
  /** Without a project, it is global. */
  add(text: string, projectId?: number): Note
  change(id: string, change: NoteChange): Note
  /** Exactly what the project's next conversation wakes with. */
  waking(projectId: number): string
  /** The project's notes and the global ones, as the text of a JSON file. */
  export(projectId?: number): string
  /** From what `export` wrote. Project notes go to this project. Repeats and refused notes count as skipped. */
  import(file: Uint8Array, projectId?: number): { added: number; skipped: number }
}

export const createNotes = (_storage: Storage): Notes => ({}) as Notes
