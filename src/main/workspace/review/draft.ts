// A review in progress, as plain data. It is oriented by what it would write: for changes that have landed, the revert.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Choice, LineComment, Review, ReviewFile } from '@shared/review'
import type { FileDiff, PathState } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import type { DraftHunk } from './hunks'

export interface DraftFile {
  /** As the model changed it. */
  diff: FileDiff
  /** The real path, and for a move that of its source. */
  paths: string[]
  /** What the disk held when it was last looked at, which the hunks count in. */
  base: PathState
  /** Worked out on first use. Null for a file that is decided only as a whole. */
  hunks?: DraftHunk[] | null
  lastHunkId: number
  /** For a file without hunks. */
  choice?: Choice
  /** The user has edited it, or saved the file meanwhile. */
  edited?: boolean
  /** The disk holds something that this change cannot move onto at all. */
  blocked?: boolean
  /** `line` counts in the right-hand side. */
  conflicts: { line: number; text: string }[]
  comments: (LineComment & { quote: string })[]
  version: number
}

export interface Draft extends Omit<Review, 'files' | 'waits'> {
  root: string
  /** The turn that proposed it. */
  turn?: number
  changes: ChangeSet
  files: DraftFile[]
}

/** The choice that writes: accepting a proposal, or rejecting what has landed. */
export const writingChoice = ({ kind }: Draft): Choice => (kind === 'proposed' ? 'accepted' : 'rejected')

export const targetOf = ({ kind }: Draft, { diff }: DraftFile): PathState =>
  kind === 'proposed' ? diff.after : diff.before

function reversed(changes: ChangeSet): ChangeSet {
  const movedTo = new Map(changes.map(({ path, movedFrom }) => [movedFrom, path]))
  return changes.map(({ path, before, after }) => ({
    path,
    before: after,
    after: before,
    movedFrom: movedTo.get(path),
  }))
}

export function createDraft(about: Omit<Draft, 'id' | 'note' | 'files'>, diffs: FileDiff[]): Draft {
  const isProposed = about.kind === 'proposed'
  const files = diffs.map((diff) => ({
    diff,
    paths: [diff.path, diff.movedFrom ?? []].flat().map((path) => resolve(about.root, path)),
    base: isProposed ? diff.before : diff.after,
    ...{ lastHunkId: 0, conflicts: [], comments: [], version: 0 },
  }))
  return { ...about, id: randomUUID(), note: '', changes: isProposed ? about.changes : reversed(about.changes), files }
}

function summaryOf({ diff, hunks, choice, blocked, conflicts, comments, version }: DraftFile): ReviewFile {
  const choices = [...new Set(hunks?.length ? hunks.map((hunk) => hunk.choice) : [choice])]
  return {
    ...{ ...diff, version, conflict: blocked === true || conflicts.length > 0 },
    choice: choices.length > 1 ? 'mixed' : choices[0],
    comments: comments.map(({ line, text }) => ({ line, text })),
  }
}

export function reviewOf(
  { id, conversationId, kind, offersAuto, reasons, note, files }: Draft,
  waits: boolean,
): Review {
  return { id, conversationId, kind, waits, offersAuto, reasons, note, files: files.map(summaryOf) }
}
