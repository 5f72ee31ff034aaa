// A review in progress, as plain data. It is oriented by what it would write: for changes that have landed, the revert.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { UserError } from '@shared/errors'
import type { Choice, LineComment, Review, ReviewFile } from '@shared/review'
import type { FileDiff, PathState } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import { tellingHash } from '../undo/renames'
import type { DraftHunk } from './hunks'

export interface ParkedHunk {
  hunk: DraftHunk
  /** The version that it counts in. */
  base: PathState
  isConflict: boolean
  /** In the right-hand side. */
  line: number
}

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
  /** Files with the same unit pass content among them, as in a swap. Taking only some would lose one. */
  unit?: number
  /** Hunks that a save has collided with or made itself. Each is tried again at the next save, which may undo that. */
  parked: ParkedHunk[]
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

export const conflictsOf = ({ parked }: DraftFile): { line: number; text: string }[] =>
  parked.filter(({ isConflict }) => isConflict).map(({ line, hunk }) => ({ line, text: hunk.text }))

function joinUnits(files: DraftFile[], changes: ChangeSet): void {
  const byPath = new Map(files.flatMap((file) => file.paths.map((path) => [path, file])))
  const unmoved = files.filter(({ diff }) => !diff.movedFrom)
  const byOldContent = new Map(unmoved.map((file) => [tellingHash(file.diff.before), file]))
  const pairs = [
    ...changes.map(({ path, movedFrom = '' }) => [byPath.get(path), byPath.get(movedFrom)]),
    ...unmoved.map((file) => [
      file,
      tellingHash(file.diff.after) ? byOldContent.get(tellingHash(file.diff.after)) : undefined,
    ]),
  ]
  pairs.forEach(([one, other], unit) => {
    if (!one || !other || one === other) return
    const joined = [one.unit ?? unit, other.unit ?? unit]
    for (const file of files)
      if (file === one || file === other || joined.includes(file.unit ?? -1)) Object.assign(file, { unit, hunks: null })
  })
}

export const unitOf = ({ files }: Draft, file: DraftFile): DraftFile[] =>
  file.unit === undefined ? [file] : files.filter(({ unit }) => unit === file.unit)

export function createDraft(about: Omit<Draft, 'id' | 'note' | 'files'>, diffs: FileDiff[]): Draft {
  const isProposed = about.kind === 'proposed'
  const files = diffs.map((diff): DraftFile => ({
    diff,
    paths: [diff.path, diff.movedFrom ?? []].flat().map((path) => resolve(about.root, path)),
    base: isProposed ? diff.before : diff.after,
    ...{ lastHunkId: 0, parked: [], comments: [], version: 0 },
  }))
  joinUnits(files, about.changes)
  return { ...about, id: randomUUID(), note: '', changes: isProposed ? about.changes : reversed(about.changes), files }
}

function summaryOf(file: DraftFile): ReviewFile {
  const { diff, hunks, choice, blocked, comments, version } = file
  const choices = [...new Set(hunks?.length ? hunks.map((hunk) => hunk.choice) : [choice])]
  return {
    ...{ ...diff, version, conflict: blocked === true || conflictsOf(file).length > 0 },
    choice: choices.length > 1 ? 'mixed' : choices[0],
    comments: comments.map(({ line, text }) => ({ line, text })),
  }
}

export function reviewOf(
  { id, conversationId, kind, offersAuto, reasons, note, files, undo, from }: Draft,
  waits: boolean,
): Review {
  return { id, conversationId, kind, waits, offersAuto, reasons, note, undo, from, files: files.map(summaryOf) }
}

export function fileIn({ files }: Draft, path: string): DraftFile {
  const file = files.find(({ diff }) => diff.path === path)
  if (!file) throw new UserError('review.closed')
  return file
}

export const isUntouched = (draft: Draft): boolean =>
  draft.note === '' && reviewOf(draft, false).files.every(({ choice, comments }) => !choice && comments.length === 0)

/** An undo's conflicts must each be decided before it is accepted as a whole. */
export function assertResolved({ undo, files }: Draft): void {
  const isOpen = ({ hunks, choice }: DraftFile): boolean =>
    hunks?.length ? hunks.some((hunk) => !hunk.choice) : !choice
  const open = files.find((file) => undo?.conflicts.includes(file.diff.path) && isOpen(file))
  if (open) throw new UserError('undo.unresolved', { path: open.diff.path })
}
