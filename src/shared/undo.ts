import type { Phrase } from './i18n'

export type Direction = 'undo' | 'redo'

/** What an undo or a redo is about, beside its files. Paths are as in a `FileDiff`. */
export interface UndoPreview {
  direction: Direction
  /** Oldest first, each with the first line of its message. */
  turns: { id: number; title: string; startedAt: number }[]
  /** Changes that a scan found after a command. They may include what the user saved while it ran. */
  commands: { command: string; paths: string[] }[]
  /** What it will not take back. */
  notCovered: Phrase[]
  /** The user has changed the same lines since. What is proposed for these gives up their version of those lines. */
  conflicts: string[]
  /** The user entry that the conversation goes back to once the files have. */
  rewindsTo?: number
}

export interface StoreUse {
  bytes: number
  limitBytes: number
}

/** What a scan of the project covers. */
export const COVERAGE = { fileBytes: 50 * 1024 * 1024, ignoredFileBytes: 1024 * 1024, paths: 250_000 }
