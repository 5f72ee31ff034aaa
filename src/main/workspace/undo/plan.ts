// From turns to the change set that undoes, redoes or reverts them.
import { basename, dirname, resolve } from 'node:path'
import { attempt, UsageError, UserError } from '@shared/errors'
import { phrase, say, type Phrase } from '@shared/i18n'
import { briefCommand, COVERAGE, type Direction, type Safeguards, type UndoPreview } from '@shared/undo'
import type { Change, ChangeSet } from '../../api/files'
import { isKept, isUnread } from '../checkpoint/store-layout'
import { isAlive } from '../owner'
import { isWithin, listPaths, lstatIfPresent, showPath, upwards } from '../paths'
import { netChanges } from '../review/net'
import type { Storage } from '../storage'
import { withAccess } from '../write/access'
import { hashFile, type Blobs } from '../write/blobs'
import { isOpaque } from '../write/opaque'
import type { OnProgress } from '../write/progress'
import { sameContent } from '../write/state'
import { followMoves } from './last-copy'
import { readContents } from './contents'
import { databasesIn, programHolding } from './databases'
import {
  commitToClear,
  gitFolderAround,
  isGitIndex,
  isInOrAside,
  isResetByGit,
  judgeRepositories,
  replacedRepositories,
  repositoryInUse,
  type HeldFolder,
} from './repositories'
import { reverse } from './reverse'
import { safeguardsFor, selectSteps } from './select'
import { lastingPaths, movesIn, rowsOf, stepsOf, tracelessCommands, type JournalRow, type Move } from './turns'

export interface ReversalRequest {
  root: string
  direction: Direction
  /** Oldest first. */
  turns: number[]
  /** Real paths to leave as they are, with all under them. */
  except: string[]
  encoding: string
  onProgress?: OnProgress
}

export interface SafeChanges {
  changes: ChangeSet
  safeguards: Safeguards
}

/** The turn has changed something, and none of it can be taken back as things stand. */
export class CannotUndo extends UserError {
  constructor(reasons: Phrase[]) {
    super('undo.cannot', { reasons: [...new Set(reasons.map(say))].join(' ') })
  }
}

const MEGABYTE = 1024 * 1024
const BEYOND_SCANS = phrase('undo.uncovered.general', {
  size: COVERAGE.fileBytes / MEGABYTE,
  ignoredSize: COVERAGE.ignoredFileBytes / MEGABYTE,
})

/** A `.git` that stands is not written to, except to put back what a command removed from it. */
function stepsInRepositories(rows: JournalRow[]): Set<Change> {
  const paths = new Set(rows.flatMap(({ steps }) => steps.map(({ path }) => path)))
  return new Set(
    rows.flatMap(({ steps, command }) =>
      steps.filter(({ path, after }) => {
        const gitFolder = gitFolderAround(path)
        if (gitFolder === undefined || paths.has(gitFolder)) return false
        return command === null || after.kind !== 'absent' || attempt(() => lstatIfPresent(path)) !== undefined
      }),
    ),
  )
}

/** Leaves out what came to nothing. A name that came and went is kept while it is free: a file that was moved twice goes back by way of it. */
async function withoutRoundTrips(commits: Change[][]): Promise<Change[][]> {
  const lasting = lastingPaths(commits.flat())
  const others = Map.groupBy(
    commits.flat().filter(({ path }) => !lasting.has(path)),
    ({ path }) => path,
  )
  const passing = await withAccess(
    (access) =>
      new Set(
        [...others].flatMap(([path, own]) => (own[0]?.before.kind === 'absent' && !access.lstat(path) ? path : [])),
      ),
  )
  return commits.map((steps) => steps.filter(({ path }) => lasting.has(path) || passing.has(path)))
}

/** The first path whose stored bytes are needed, and are missing or damaged. */
async function firstLost(
  blobs: Blobs,
  needed: Pick<Change, 'path' | 'after'>[],
  onProgress?: OnProgress,
): Promise<string | undefined> {
  const checked = new Set<string>()
  for (const [done, { path, after }] of needed.entries()) {
    await onProgress?.(done, needed.length)
    if (after.kind !== 'file' || isUnread(after) || checked.has(after.hash)) continue
    const stored = await hashFile(blobs.pathOf(after.hash)).catch(() => undefined)
    if (stored?.hash !== after.hash) return path
    checked.add(after.hash)
  }
}

/** The last undo or redo knows best: the user may have left files out of it, or settled a conflict in it. */
function withLastMove(own: Change[][], rows: JournalRow[], move: Move | undefined, moved: Change[]): Change[][] {
  const movedPaths = new Set(moved.map(({ path }) => path))
  const earlier = rows.findLastIndex(({ id }) => id < (move?.id ?? 0)) + 1
  const rest = own.map((steps, at) => (at < earlier ? steps.filter(({ path }) => !movedPaths.has(path)) : steps))
  return rest.toSpliced(earlier, 0, moved)
}

const describeStaying = (root: string, { staying }: Safeguards): Phrase[] =>
  staying.map(({ paths, reason }) =>
    phrase('undo.stays', {
      paths: listPaths(
        root,
        paths.map((path) => resolve(root, path)),
      ),
      reason: say(reason),
    }),
  )

const describeUncovered = (rows: JournalRow[]): Phrase[] =>
  rows.flatMap(({ notes, isUncovered, command }) => {
    if (!isUncovered) return []
    return notes.length > 0
      ? [phrase('undo.cannot.uncovered'), ...notes]
      : phrase('undo.uncovered.crash', { command: briefCommand(command ?? '') })
  })

function idleRows({ db }: Storage, root: string, turns: number[]): JournalRow[] {
  const rows = rowsOf(db, turns)
  const running = rows.find(({ owner }) => owner !== null && isAlive(owner))
  if (running) throw new UserError('undo.commandRunning', { command: briefCommand(running.command ?? basename(root)) })
  return rows
}

export async function planReversal(
  storage: Storage,
  { root, direction, turns, except, encoding, onProgress }: ReversalRequest,
): Promise<Omit<UndoPreview, 'turns'> & SafeChanges> {
  const { db, blobs } = storage
  const show = (path: string): string => showPath(root, path)
  const isExcepted = (path: string): boolean => except.some((place) => isWithin(place, path))
  const rows = idleRows(storage, root, turns)
  const ownSteps = rows.flatMap(({ steps }) => steps)
  const latest = movesIn(db, root).get(turns[0] ?? 0)
  const move = latest && String(latest.turns) === String(turns) ? latest : undefined
  const moved = move ? stepsOf(db, move) : []
  const unknown = except.find((place) => ![...ownSteps, ...moved].some(({ path }) => isWithin(place, path)))
  if (unknown) throw new UsageError('undo.cli.unknownPath', { path: show(unknown), direction })

  const inRepositories = stepsInRepositories(rows)
  const units: string[][] = []
  const notes: Phrase[] = []
  let held: HeldFolder[] = []
  let commits = [moved]
  let cleared: string[] = []
  if (direction === 'undo') {
    const judged = judgeRepositories(root, rows)
    held = judged.held
    const refusal = held.find(({ folder, refuses }) => refuses && !isExcepted(folder))
    if (refusal) throw new CannotUndo([refusal.reason])
    await readContents(
      blobs,
      ownSteps.filter(({ path }) => !isExcepted(path)),
      onProgress,
    )
    cleared = [...replacedRepositories(ownSteps), ...judged.unused].filter((gitFolder) => !isExcepted(gitFolder))
    const own = rows.map(({ steps }) => steps.filter((step) => !inRepositories.has(step)))
    commits = withLastMove(
      own,
      rows,
      move,
      moved.filter(({ path }) => !cleared.some((place) => isInOrAside(place, path))),
    )
  }

  const landedAt = Math.max(move?.createdAt ?? 0, ...rows.map(({ createdAt }) => createdAt))
  const selection = await selectSteps(blobs, {
    root,
    rows: direction === 'undo' ? rows : [],
    commits,
    landedAt,
    except,
    held,
  })
  const stayingPlaces = new Set([...selection.staying.keys()].map(({ path }) => path))
  for (const gitFolder of cleared.filter((place) => !stayingPlaces.has(place) && !stayingPlaces.has(dirname(place)))) {
    const { steps, aside } = await commitToClear(blobs, gitFolder)
    selection.commits.push(steps)
    if (aside) units.push([gitFolder, aside])
    if (aside) notes.push(phrase('undo.git.setAside', { path: show(gitFolder), aside: show(aside) }))
  }
  const taken = await withoutRoundTrips(selection.commits)
  const reversal = await reverse(blobs, taken, encoding, { moves: selection.moves, onProgress })

  const first = new Map(
    taken
      .flat()
      .toReversed()
      .map(({ path, before }) => [path, before]),
  )
  const colliding = new Set(
    reversal.conflicts.filter((path) => !isGitIndex(path) && !selection.databaseFiles.has(path)),
  )
  // Going back with git is no work of the user's to collide with. It lacks only what was uncommitted before the turn.
  const changes = reversal.changes.flatMap((change) => {
    const { path, before } = change
    const original = first.get(path)
    if (!colliding.has(path) || !original) return change
    const isBack = original.kind === 'file' && sameContent(before, original)
    if (!isBack && !(direction === 'undo' && isResetByGit(rows, path, before))) return change
    colliding.delete(path)
    return isBack ? [] : { ...change, after: original }
  })
  const inUse = repositoryInUse(
    changes.filter(({ path }) => !cleared.some((place) => isWithin(place, path))),
    [...colliding],
    landedAt,
  )
  if (inUse) throw new CannotUndo([phrase('undo.git.inUse', { path: show(inUse) })])

  // A merge fails for want of its base too, and that is no conflict for the user to settle.
  const bases = taken.flat().filter(({ path }) => colliding.has(path))
  const needed = [...changes, ...bases, ...bases.map(({ path, before }) => ({ path, after: before }))]
  const lost = await firstLost(blobs, needed, onProgress)
  if (lost) throw new UserError('undo.lost', { path: show(lost), direction })

  const safeguards = safeguardsFor(root, rows, { ...selection, units: [...selection.units, ...units] }, changes)
  if (direction === 'redo')
    safeguards.dependencies = safeguardsFor(root, [{ steps: moved }], selection, changes).dependencies
  const gitNotes = [...inRepositories].map(({ path }) => phrase('undo.uncovered.git', { path: show(path) }))
  if (changes.length === 0 && direction === 'undo') {
    const isTraceless = lastingPaths(ownSteps.filter((step) => !inRepositories.has(step))).size === 0
    const reasons = [
      ...describeStaying(root, safeguards),
      ...(isTraceless ? [...describeUncovered(rows), ...gitNotes] : []),
    ]
    if (reasons.length > 0) throw new CannotUndo(reasons)
  }

  const changed = new Set(changes.map(({ path }) => path))
  const commands = rows
    .map(({ command, doubt, steps }) => ({
      command: command ?? '',
      doubt,
      paths: command === null ? [] : steps.flatMap(({ path }) => (changed.has(path) ? show(path) : [])),
    }))
    .filter(({ paths }) => paths.length > 0)
  const later = direction === 'undo' ? tracelessCommands(db, root, rows.at(-1)?.id ?? 0, turns) : []
  const notCovered: Phrase[] = [
    ...notes,
    ...later.map((command) => phrase('undo.uncovered.later', { command: briefCommand(command) })),
    ...rows.flatMap((row) => row.notes),
    ...gitNotes,
    ...(later.length > 0 || rows.some(({ command }) => command !== null) ? [BEYOND_SCANS] : []),
  ]
  return { direction, changes, safeguards, conflicts: [...colliding].map(show), commands, notCovered }
}

/**
 * What the turns have changed, for a look at it in which the user may revert parts. What must stay is shown too, and
 * what was never read is not: only an undo brings that back.
 */
export async function planRevert(
  storage: Storage,
  root: string,
  turns: number[],
  encoding: string,
): Promise<SafeChanges> {
  const { db, blobs } = storage
  const rows = rowsOf(db, turns).filter(({ owner }) => owner === null)
  const steps = rows.flatMap((row) => row.steps)
  const isUnshown = (step: Change): boolean =>
    isOpaque(step) || isKept(step.before) || isUnread(step.after) || gitFolderAround(step.path) !== undefined
  const unshown = new Set(steps.filter(isUnshown).map(({ path }) => path))
  // A folder that came or went with such a thing in it, a repository for one, goes back whole or not at all.
  const around = new Set([...unshown].flatMap(upwards))
  const places = steps.filter(
    ({ path, before, after }) => around.has(path) && (unshown.has(path) || before.kind !== after.kind),
  )
  const onlyByUndo = places.map(({ path }): HeldFolder => ({
    folder: path,
    reason: phrase('undo.stays.onlyByUndo'),
    refuses: false,
  }))
  for (const { path } of places) unshown.add(path)
  const selection = await selectSteps(blobs, {
    root,
    rows,
    commits: rows.map((row) => row.steps),
    landedAt: Math.max(0, ...rows.map(({ createdAt }) => createdAt)),
    except: [],
    held: [...turns.flatMap((turn) => judgeRepositories(root, rowsOf(db, [turn])).held), ...onlyByUndo],
  })
  // Reverting a file under the name that it has by now would remove it just the same.
  const followed = followMoves(
    rows.map((row) => row.steps),
    (step) => [selection.staying.get(step) ?? []].flat(),
  )
  for (const step of steps)
    for (const reason of followed.get(step.path)?.slice(0, 1) ?? []) selection.staying.set(step, reason)
  const changes = await netChanges(
    blobs,
    steps.filter(({ path }) => !unshown.has(path)),
    encoding,
  )
  const safeguards = safeguardsFor(root, rows, selection, changes)
  if (changes.length > 0) return { changes, safeguards }
  const reasons = [...describeStaying(root, safeguards), ...describeUncovered(rows)]
  if (reasons.length === 0) throw new UserError('review.nothingChanged')
  throw new UserError('undo.nothingToShow', { reasons: reasons.map(say).join(' ') })
}

/** Throws if writing `changes`, which the user picked from a plan, would lose something or damage a database. */
export async function assertSafe(
  blobs: Blobs,
  root: string,
  { dependencies }: Safeguards,
  changes: ChangeSet,
): Promise<void> {
  const written = new Set(changes.flatMap(({ path }) => upwards(path)))
  for (const { path, sources } of dependencies) {
    const source = sources.find((other) => !written.has(resolve(root, other)))
    if (source !== undefined && written.has(resolve(root, path)))
      throw new UserError('undo.needsSource', { path, source })
  }
  for (const database of databasesIn(blobs, changes)) {
    const program = await programHolding(database)
    if (program) throw new UserError('undo.databaseOpen', { path: showPath(root, database), program })
  }
}
