// A review in progress, as plain data. It is oriented by what it would write: for changes that have landed, the revert.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { UserError } from '@shared/errors'
import type { Choice, GitData, LineComment, Review } from '@shared/review'
import type { Safeguards } from '@shared/undo'
import type { FileDiff, PathState } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import { upwards } from '../../workspace/paths'
import { gitFolderOf, type GitFolders } from './git-folders'
import type { DraftHunk } from './hunks'
import type { PendingCommit } from './pending-commit'
import { joinUnits } from './units'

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
  /** The real path, and for a move that of its source. For a git folder, those of all its changes. */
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
  /** Files with the same unit are decided together, as the two of a swap or a database with its log. */
  unit?: number
  /** It, or another file of its unit, may be the user's own save. */
  doubtful?: boolean
  gitData?: GitData
  /** Only the commit compares it with the disk: reading it could mean copying a huge file, or thousands. */
  unwatched?: boolean
  /** Hunks that a save has collided with or made itself. Each is tried again at the next save, which may undo that. */
  parked: ParkedHunk[]
  comments: (LineComment & { quote: string })[]
  version: number
}

export interface Draft extends Omit<Review, 'files' | 'waits' | 'staying' | 'tally'> {
  root: string
  /** The turn that proposed it. */
  turn?: number
  changes: ChangeSet
  files: DraftFile[]
  /** Absent from a proposal, and from a review that was stored before there were safeguards. */
  safeguards?: Safeguards
  /** Set from the moment that it is finished until its commit has landed. */
  pending?: PendingCommit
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

export const unitOf = ({ files }: Draft, file: DraftFile): DraftFile[] =>
  file.unit === undefined ? [file] : files.filter(({ unit }) => unit === file.unit)

function gitDataOf(changes: ChangeSet): GitData {
  const sizes = changes.flatMap(({ before }) => (before.kind === 'file' ? before.size : []))
  return { files: sizes.length, size: sizes.reduce((sum, size) => sum + size, 0) }
}

function markDoubtful(files: DraftFile[], doubtful: Set<string>): void {
  const named = new Set(files.filter(({ paths }) => paths.some((path) => doubtful.has(path))))
  const units = new Set([...named].flatMap(({ unit }) => unit ?? []))
  for (const file of files) if (named.has(file) || units.has(file.unit ?? -1)) file.doubtful = true
}

/** `diffs` have one row for each of `gitFolders`. */
export function createDraft(
  about: Omit<Draft, 'id' | 'note' | 'files'>,
  diffs: FileDiff[],
  gitFolders: GitFolders = new Map(),
): Draft {
  const { kind, root, changes, safeguards } = about
  const realPaths = (paths: string[] = []): string[] => paths.map((path) => resolve(root, path))
  const opaque = new Set(
    changes.filter(({ before, after }) => before.kind === 'opaque' || after.kind === 'opaque').map(({ path }) => path),
  )
  const files = diffs.map((diff): DraftFile => {
    const own = realPaths([diff.path, diff.movedFrom ?? []].flat())
    const inGit = own.flatMap((path) => gitFolders.get(path) ?? [])
    const isOpaque = opaque.size > 0 && own.flatMap(upwards).some((path) => opaque.has(path))
    return {
      diff,
      paths: own.flatMap((path) => gitFolders.get(path)?.map((member) => member.path) ?? path),
      base: kind === 'proposed' ? diff.before : diff.after,
      ...(inGit.length > 0 && { gitData: gitDataOf(inGit) }),
      ...((inGit.length > 0 || isOpaque) && { unwatched: true, hunks: null }),
      lastHunkId: 0,
      parked: [],
      comments: [],
      version: 0,
    }
  })
  joinUnits(files, changes, safeguards?.units.map(realPaths) ?? [])
  markDoubtful(files, new Set(realPaths(safeguards?.doubtful)))
  return { ...about, id: randomUUID(), note: '', changes: kind === 'proposed' ? changes : reversed(changes), files }
}

/** One for each hunk, or else the file's own. */
export const choicesOf = ({ hunks, choice }: DraftFile): (Choice | undefined)[] =>
  hunks?.length ? hunks.map((hunk) => hunk.choice) : [choice]

export const isUndecided = (file: DraftFile): boolean => choicesOf(file).includes(undefined)

/** The rows that stand for these paths. A review that was stored without safeguards lists a git folder file by file. */
export const rowsOf = ({ safeguards }: Draft, paths: string[]): string[] =>
  safeguards ? [...new Set(paths.map((path) => gitFolderOf(path) ?? path))] : paths

/** The rows in which an undo collides with what the user has changed since. */
export const conflictRows = (draft: Draft): string[] => rowsOf(draft, draft.undo?.conflicts ?? [])

export function fileIn({ files }: Draft, path: string): DraftFile {
  const file = files.find(({ diff }) => diff.path === path)
  if (!file) throw new UserError('review.closed')
  return file
}

export const isUntouched = ({ note, files }: Draft): boolean =>
  note === '' && files.every((file) => !choicesOf(file).some(Boolean) && file.comments.length === 0)
