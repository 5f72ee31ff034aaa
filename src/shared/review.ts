// A review as the window sees it. The main process holds and stores it; the window only asks for changes to it.
import type { Phrase } from './i18n'
import type { UndoPreview } from './undo'
import type { FileDiff } from './views'

export type Choice = 'accepted' | 'rejected'

export interface LineComment {
  /** Of the right-hand side, from 1. */
  line: number
  text: string
}

export interface ReviewFile extends FileDiff {
  /** Of the whole file: `mixed` once its hunks differ or only some are decided. */
  choice?: Choice | 'mixed'
  comments: LineComment[]
  /** All or part of the change collides with what has been saved since. That part is never written. */
  conflict: boolean
  /** Rises whenever its texts change: by an edit, or by a save in the user's editor. */
  version: number
}

export interface Review {
  id: string
  conversationId: string
  /** `proposed`: nothing is written yet. `applied`: the changes have landed, and rejecting one reverts it. */
  kind: 'proposed' | 'applied'
  /** A turn waits for it. Otherwise it is left from a stop or a crash, or the user opened it. */
  waits: boolean
  /** It can offer to accept edits inside the project for the rest of the conversation. */
  offersAuto: boolean
  reasons: Phrase[]
  /** The sub-agent that proposes it. */
  from?: string
  note: string
  files: ReviewFile[]
  /**
   * Set when it proposes to undo or redo turns. Rejecting a file leaves it out, and rejecting all cancels. It cannot be
   * accepted while a file of `undo.conflicts` is undecided.
   */
  undo?: UndoPreview
}

/** Lines `[start, end)`, counted from 0. An empty span lies before line `start`. */
export type Span = [start: number, end: number]

export interface ReviewHunk {
  id: number
  original: Span
  modified: Span
  choice?: Choice
  /** The user has changed it, or added it. */
  edited: boolean
}

/** The two sides of a text file, with LF line ends. `modified` holds every hunk, rejected ones too. */
export interface ReviewText {
  version: number
  original: string
  modified: string
  /** In file order. Empty for a file that is decided only as a whole, such as a removed or moved one. */
  hunks: ReviewHunk[]
  /** Hunks that a save has collided with: what they would have put near that line of `modified`. */
  conflicts: { line: number; text: string }[]
  editable: boolean
}
