// A review in progress, as plain data. Its `changes` are what it would write, so for written work they are the revert.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { UserError } from '@shared/errors'
import type { Choice, GitData, LineComment, Review, ReviewFile, Tally } from '@shared/review'
import type { Safeguards } from '@shared/undo'
import type { FileDiff, PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { showPath, upwards } from '../../workspace/paths'
import { identifyingHash } from '../undo/reverse'
import type { Fates } from './fates'
import type { HunkState } from './hunks'

export interface ParkedHunk {
  hunk: HunkState
  /** The version of the file that the hunk's line numbers refer to. */
  base: PathState
  isConflict: boolean
  /** The line on the right-hand side at which the hunk is shown. */
  line: number
}

export interface ReviewFileState {
  /** The change as the model made it. */
  diff: FileDiff
  /** The real path, and for a move that of its source. For a git folder, those of all its changes. */
  paths: string[]
  /** What the disk held when it was last looked at. The hunks' line numbers refer to this version. */
  base: PathState
  /** The hunks are worked out on first use. They are null for a file that is decided only as a whole. */
  hunks?: HunkState[] | null
  lastHunkId: number
  /** The choice for a file that has no hunks. */
  choice?: Choice
  /** The user has edited the change, or saved the file meanwhile. */
  edited?: boolean
  /** The disk holds something that this change cannot move onto at all. */
  blocked?: boolean
  /** The user had rejected it before the latest save, which is then not why it goes unwritten. */
  wasRejected?: boolean
  /** Files with the same unit are decided together, as the two of a swap or a database with its log. */
  unit?: number
  /** This change, or another of its unit, may be the user's own save. */
  doubtful?: boolean
  gitData?: GitData
  /** Only the commit compares this file with the disk, since reading it could copy a huge file, or thousands. */
  unwatched?: boolean
  /** Hunks that a save has collided with or made itself. Each is tried again at the next save, which may undo that. */
  parked: ParkedHunk[]
  comments: (LineComment & { quote: string })[]
  version: number
}

/** The commit that a finished review is waiting for. */
export interface PendingCommit {
  turn: number
  /** How many changes the journal held for the turn before this commit. */
  earlierChanges: number
  changes: ChangeSet
  /** What the model is to be told once the commit has been written. */
  report: string
  fates?: Fates
}

export interface ReviewState extends Omit<Review, 'files' | 'waits' | 'staying' | 'tally'> {
  root: string
  /** The turn that proposed the changes. */
  turn?: number
  /** The calls that proposed them, each with the paths of its files as people see them. */
  calls?: { id: string; paths: string[] }[]
  changes: ChangeSet
  files: ReviewFileState[]
  /** A proposal has no safeguards, and neither has a review that was stored before they existed. */
  safeguards?: Safeguards
  /** For a draft: the changes from its base, of which `changes` are the merge with the folder. */
  draftChanges?: ChangeSet
  baseVersion?: string
  /** This is set from the moment that the review is finished until its commit has been written. */
  pending?: PendingCommit
}

export const NO_SAFEGUARDS: Safeguards = { doubtful: [], units: [], dependencies: [], staying: [] }

/** The choice that writes: accepting a proposal, or rejecting what has been written. */
export const writingChoice = ({ kind }: ReviewState): Choice => (kind === 'proposed' ? 'accepted' : 'rejected')

export const targetOf = ({ kind }: ReviewState, { diff }: ReviewFileState): PathState =>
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

export const conflictsOf = ({ parked }: ReviewFileState): { line: number; text: string }[] =>
  parked.filter(({ isConflict }) => isConflict).map(({ line, hunk }) => ({ line, text: hunk.text }))

export const unitOf = ({ files }: ReviewState, file: ReviewFileState): ReviewFileState[] =>
  file.unit === undefined ? [file] : files.filter(({ unit }) => unit === file.unit)

// A repository's own data is one row of an undo or a revert: its files mean nothing apart, and there are thousands.

const GIT_FOLDER = /^(?:.*?\/)??\.git(?:-set-aside[^/]*)?(?=\/|$)/s

/** The changes at or under each git folder, by its real path. */
type GitFolders = Map<string, ChangeSet>

/** The outermost git folder that is or holds `path`. Both are as in a `FileDiff`. */
export const gitFolderOf = (path: string): string | undefined => GIT_FOLDER.exec(path)?.[0]

/** The `.git` of a worktree or a submodule is an ordinary file. */
const isLoneFile = (folder: string, { path, before, after }: Change): boolean =>
  path === folder && [before, after].every(({ kind }) => kind !== 'folder' && kind !== 'opaque')

/** `shown` has one change in place of all those of a git folder. */
export function collapseGitFolders(root: string, changes: ChangeSet): { shown: ChangeSet; gitFolders: GitFolders } {
  const shown: ChangeSet = []
  const gitFolders: GitFolders = new Map()
  for (const [name, members] of Map.groupBy(changes, ({ path }) => gitFolderOf(showPath(root, path)))) {
    const folder = name && resolve(root, name)
    if (!folder || members.every((change) => isLoneFile(folder, change))) {
      for (const change of members) shown.push(change)
      continue
    }
    const own = members.find(({ path }) => path === folder)
    shown.push(own ?? { path: folder, before: { kind: 'folder' }, after: { kind: 'folder' } })
    gitFolders.set(folder, members)
  }
  return { shown, gitFolders }
}

function gitDataOf(changes: ChangeSet): GitData {
  const sizes = changes.flatMap(({ before }) => (before.kind === 'file' ? before.size : []))
  return { files: sizes.length, size: sizes.reduce((sum, size) => sum + size, 0) }
}

// Finds the files of a review that are decided together, because taking only some of them would lose something.

/** A move, or a swap, hands the content of one path to another. */
function linkedByMoves(files: ReviewFileState[], changes: ChangeSet): ReviewFileState[][] {
  const byPath = new Map(files.flatMap((file) => file.paths.map((path) => [path, file])))
  const unmoved = files.filter(({ diff }) => !diff.movedFrom)
  const byOldContent = new Map(unmoved.map((file) => [identifyingHash(file.diff.before), file]))
  const pairs = [
    ...files.flatMap((file) => file.paths.map((path) => [file, byPath.get(path)])),
    ...changes.map(({ path, movedFrom = '' }) => [byPath.get(path), byPath.get(movedFrom)]),
    ...unmoved.map((file) => [
      file,
      identifyingHash(file.diff.after) ? byOldContent.get(identifyingHash(file.diff.after)) : undefined,
    ]),
  ]
  return pairs.flatMap(([one, other]) => (one && other && one !== other ? [[one, other]] : []))
}

function filesOfUnits(files: ReviewFileState[], units: string[][]): ReviewFileState[][] {
  if (units.length === 0) return []
  const byEntry = new Map(units.flat().map((path) => [path, new Set<ReviewFileState>()]))
  for (const file of files) for (const path of file.paths.flatMap(upwards)) byEntry.get(path)?.add(file)
  return units.map((unit) => unit.flatMap((path) => [...(byEntry.get(path) ?? [])]))
}

/** Gives those files a unit and takes their hunks away. `units` hold real paths; a folder stands for all in it. */
function joinUnits(files: ReviewFileState[], changes: ChangeSet, units: string[][]): void {
  const groupsOf = new Map<ReviewFileState, ReviewFileState[][]>()
  const unvisited = new Set([...linkedByMoves(files, changes), ...filesOfUnits(files, units)])
  for (const group of unvisited) {
    for (const file of group) {
      const groups = groupsOf.get(file) ?? []
      groups.push(group)
      groupsOf.set(file, groups)
    }
  }
  files.forEach((first, unit) => {
    if (first.unit !== undefined || !groupsOf.has(first)) return
    // A set's iterator also visits what is added on the way, so this reaches every group that overlaps.
    const members = new Set([first])
    for (const file of members) {
      file.unit = unit
      file.hunks = null
      for (const group of groupsOf.get(file) ?? [])
        if (unvisited.delete(group)) for (const other of group) members.add(other)
    }
  })
}

function markDoubtful(files: ReviewFileState[], doubtful: Set<string>): void {
  const named = new Set(files.filter(({ paths }) => paths.some((path) => doubtful.has(path))))
  const units = new Set([...named].flatMap(({ unit }) => unit ?? []))
  for (const file of files) if (named.has(file) || units.has(file.unit ?? -1)) file.doubtful = true
}

/** `diffs` have one row for each of `gitFolders`. */
export function createReviewState(
  about: Omit<ReviewState, 'id' | 'note' | 'files'>,
  diffs: FileDiff[],
  gitFolders: GitFolders = new Map(),
): ReviewState {
  const { kind, root, changes, safeguards } = about
  const realPaths = (paths: string[] = []): string[] => paths.map((path) => resolve(root, path))
  const opaque = new Set(
    changes.filter(({ before, after }) => before.kind === 'opaque' || after.kind === 'opaque').map(({ path }) => path),
  )
  const files = diffs.map((diff): ReviewFileState => {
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

/** Gives one choice for each hunk, or the file's own choice if it has no hunks. */
export const choicesOf = ({ hunks, choice }: ReviewFileState): (Choice | undefined)[] =>
  hunks?.length ? hunks.map((hunk) => hunk.choice) : [choice]

export const isUndecided = (file: ReviewFileState): boolean => choicesOf(file).includes(undefined)

/** The rows that stand for these paths. A review that was stored without safeguards lists a git folder file by file. */
const rowsOf = ({ safeguards }: ReviewState, paths: string[]): string[] =>
  safeguards ? [...new Set(paths.map((path) => gitFolderOf(path) ?? path))] : paths

/** The rows in which an undo collides with what the user has changed since. */
export const conflictRows = (review: ReviewState): string[] => rowsOf(review, review.undo?.conflicts ?? [])

export function fileIn({ files }: ReviewState, path: string): ReviewFileState {
  const file = files.find(({ diff }) => diff.path === path)
  if (!file) throw new UserError('review.closed')
  return file
}

export const isUntouched = ({ note, files }: ReviewState): boolean =>
  note === '' && files.every((file) => !choicesOf(file).some(Boolean) && file.comments.length === 0)

// The summary of a review that front ends are sent.

function summaryOf(file: ReviewFileState, unitSize = 1): ReviewFile {
  const { diff, blocked, comments, version, doubtful, gitData } = file
  const choices = [...new Set(choicesOf(file))]
  return {
    ...diff,
    version,
    doubtful,
    gitData,
    conflict: blocked === true || conflictsOf(file).length > 0,
    choice: choices.length > 1 ? 'mixed' : choices[0],
    undecided: isUndecided(file),
    decidedWith: unitSize - 1,
    comments: comments.map(({ line, text }) => ({ line, text })),
  }
}

function tallyOf(review: ReviewState): Tally {
  const tally = { total: 0, chosen: 0, refused: 0, undecided: 0 }
  for (const file of review.files) {
    for (const choice of choicesOf(file)) {
      tally.total++
      if (choice && choice !== writingChoice(review)) tally.refused++
      else if (!file.blocked) tally[choice ? 'chosen' : 'undecided']++
    }
  }
  return tally
}

export function summarizeReview(review: ReviewState, waits: boolean): Review {
  const { id, conversationId, kind, offersAuto, reasons, note, files, undo, draft, from, safeguards } = review
  const units = Map.groupBy(files, ({ unit }) => unit)
  units.delete(undefined)
  return {
    id,
    conversationId,
    kind,
    waits,
    offersAuto,
    reasons,
    note,
    from,
    followsTurns: review.followsTurns,
    draft,
    undo: undo && {
      ...undo,
      conflicts: conflictRows(review),
      commands: undo.commands.map((command) => ({ ...command, paths: rowsOf(review, command.paths) })),
    },
    staying: safeguards?.staying ?? [],
    tally: tallyOf(review),
    files: files.map((file) => summaryOf(file, units.get(file.unit)?.length)),
  }
}
