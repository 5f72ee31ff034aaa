// From turns to the change set that undoes or redoes them.
import { basename, dirname, resolve } from 'node:path'
import { UsageError, UserError } from '@shared/errors'
import { phrase, say, type Phrase } from '@shared/i18n'
import { briefCommand, type Direction, type Safeguards, type UndoPreview } from '@shared/undo'
import type { Change, ChangeSet } from '../../api/files'
import { remadeOutput } from '../checkpoint/build-output'
import { isUnread, readContents } from '../checkpoint/store'
import { isAlive } from '../../base/process-identity'
import { isWithin, listPaths, lstatIfReachable, showPath, upwards } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { withAccess } from '../../workspace/write/access'
import { hashFile, type Blobs } from '../../workspace/write/blobs'
import { sameContent } from '../../workspace/write/state'
import type { OnProgress } from '../../workspace/write/progress'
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
} from './repositories'
import { reverse, type Reversal } from './reverse'
import { safeguardsFor, selectSteps, type Selection } from './select'
import { lastingPaths, movesIn, rowsOf, stepsOf, commandsWithoutChanges, type JournalRow, type Move } from './turns'

export interface ReversalRequest {
  root: string
  direction: Direction
  /** The turns to undo or redo, oldest first. */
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

/** A `.git` that stands is not written to, except to put back what a command removed from it. */
function stepsInRepositories(rows: JournalRow[]): Set<Change> {
  const paths = new Set(rows.flatMap(({ steps }) => steps.map(({ path }) => path)))
  return new Set(
    rows.flatMap(({ steps, command }) =>
      steps.filter(({ path, after }) => {
        const gitFolder = gitFolderAround(path)
        if (gitFolder === undefined || paths.has(gitFolder)) return false
        return command === null || after.kind !== 'absent' || lstatIfReachable(path) !== undefined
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

export const describeStaying = (root: string, { staying }: Safeguards): Phrase[] =>
  staying.map(({ paths, reason }) =>
    phrase('undo.stays', {
      paths: listPaths(
        root,
        paths.map((path) => resolve(root, path)),
      ),
      reason: say(reason),
    }),
  )

export const describeUncovered = (rows: JournalRow[]): Phrase[] =>
  rows.flatMap(({ notes, isUncovered, command }) => {
    if (!isUncovered) return []
    return notes.length > 0
      ? [phrase('undo.cannot.uncovered'), ...notes]
      : phrase('undo.uncovered.crash', { command: briefCommand(command ?? '') })
  })

/** What the journal holds on the turns. */
interface History {
  rows: JournalRow[]
  /** The turns' latest undo or redo, and its steps. */
  lastReversal?: Move
  lastReversalSteps: Change[]
  /** When the latest of the turns' commits, undos and redos were written. */
  writtenAt: number
}

function historyOf({ db, blobs }: Storage, { root, turns }: ReversalRequest): History {
  const stored = rowsOf(db, turns)
  const remade = remadeOutput(
    blobs,
    stored.flatMap(({ steps }) => steps),
  )
  const rows = stored.map((row) => ({ ...row, steps: row.steps.filter((step) => !remade.has(step)) }))
  const running = rows.find(({ owner }) => owner !== null && isAlive(owner))
  if (running) throw new UserError('undo.commandRunning', { command: briefCommand(running.command ?? basename(root)) })
  const latest = movesIn(db, root).get(turns[0] ?? 0)
  const lastReversal = latest && String(latest.turns) === String(turns) ? latest : undefined
  const writtenAt = Math.max(lastReversal?.createdAt ?? 0, ...rows.map(({ createdAt }) => createdAt))
  return { rows, lastReversal, lastReversalSteps: lastReversal ? stepsOf(db, lastReversal) : [], writtenAt }
}

/** `cleared` are the `.git` folders that must give way, and `notes` say where they go. */
type Selected = Selection & { cleared: string[]; notes: Phrase[] }

async function selectForUndo(
  blobs: Blobs,
  history: History,
  { root, except, onProgress }: ReversalRequest,
): Promise<Selected> {
  const { rows, lastReversal, lastReversalSteps, writtenAt } = history
  const isExcepted = (path: string): boolean => except.some((place) => isWithin(place, path))
  const steps = rows.flatMap((row) => row.steps)
  const { held, unused } = judgeRepositories(root, rows)
  const refusal = held.find(({ folder, refuses }) => refuses && !isExcepted(folder))
  if (refusal) throw new CannotUndo([refusal.reason])
  await readContents(
    blobs,
    steps.filter(({ path }) => !isExcepted(path)),
    onProgress,
  )

  const inTheWay = [...replacedRepositories(steps), ...unused].filter((gitFolder) => !isExcepted(gitFolder))
  const inRepositories = stepsInRepositories(rows)
  const commits = withLastMove(
    rows.map((row) => row.steps.filter((step) => !inRepositories.has(step))),
    rows,
    lastReversal,
    lastReversalSteps.filter(({ path }) => !inTheWay.some((gitFolder) => isInOrAside(gitFolder, path))),
  )
  const selection = await selectSteps(blobs, { root, rows, commits, writtenAt, except, held })

  const staying = new Set([...selection.staying.keys()].map(({ path }) => path))
  const cleared = inTheWay.filter((gitFolder) => !staying.has(gitFolder) && !staying.has(dirname(gitFolder)))
  const notes: Phrase[] = []
  for (const gitFolder of cleared) {
    const { steps: clearing, aside } = await commitToClear(blobs, gitFolder)
    selection.commits.push(clearing)
    if (!aside) continue
    selection.units.push([gitFolder, aside])
    notes.push(phrase('undo.git.setAside', { path: showPath(root, gitFolder), aside: showPath(root, aside) }))
  }
  return { ...selection, cleared, notes }
}

async function selectForRedo(
  blobs: Blobs,
  { lastReversalSteps, writtenAt }: History,
  { root, except }: ReversalRequest,
): Promise<Selected> {
  const selection = await selectSteps(blobs, {
    root,
    rows: [],
    commits: [lastReversalSteps],
    writtenAt,
    except,
    held: [],
  })
  return { ...selection, cleared: [], notes: [] }
}

/** Takes the selected steps back from the disk as it is. Throws if bytes that this needs are lost. */
async function reverseSelected(
  { blobs, editors }: Storage,
  { rows, writtenAt }: History,
  selected: Selected,
  request: ReversalRequest,
): Promise<Reversal> {
  const { root, direction, encoding, onProgress } = request
  const commits = await withoutRoundTrips(selected.commits)
  const reversal = await reverse(blobs, commits, encoding, { moves: selected.moves, onProgress, editors })
  const originals = new Map(
    commits
      .flat()
      .toReversed()
      .map(({ path, before }) => [path, before]),
  )
  const conflicts = new Set(reversal.conflicts.filter((path) => !isGitIndex(path) && !selected.databaseFiles.has(path)))

  // Going back with git is no work of the user's to collide with. It lacks only what was uncommitted before the turn.
  const changes = reversal.changes.flatMap((change) => {
    const { path, before } = change
    const original = originals.get(path)
    if (!conflicts.has(path) || !original) return change
    const isBack = original.kind === 'file' && sameContent(before, original)
    if (!isBack && !(direction === 'undo' && isResetByGit(rows, path, before))) return change
    conflicts.delete(path)
    return isBack ? [] : { ...change, after: original }
  })
  const others = changes.filter(({ path }) => !selected.cleared.some((gitFolder) => isWithin(gitFolder, path)))
  const inUse = repositoryInUse(others, [...conflicts], writtenAt)
  if (inUse) throw new CannotUndo([phrase('undo.git.inUse', { path: showPath(root, inUse) })])

  // A merge fails for want of its base too, and that is no conflict for the user to settle.
  const bases = commits.flat().filter(({ path }) => conflicts.has(path))
  const needed = [...changes, ...bases, ...bases.map(({ path, before }) => ({ path, after: before }))]
  const lost = await firstLost(blobs, needed, onProgress)
  if (lost) throw new UserError('undo.lost', { path: showPath(root, lost), direction })
  return { changes, conflicts: [...conflicts] }
}

export async function planReversal(
  storage: Storage,
  request: ReversalRequest,
): Promise<Omit<UndoPreview, 'turns'> & SafeChanges> {
  const { db, blobs } = storage
  const { root, direction, turns, except } = request
  const show = (path: string): string => showPath(root, path)
  const history = historyOf(storage, request)
  const { rows, lastReversalSteps } = history
  const steps = rows.flatMap((row) => row.steps)
  const unknown = except.find((place) => ![...steps, ...lastReversalSteps].some(({ path }) => isWithin(place, path)))
  if (unknown) throw new UsageError('undo.cli.unknownPath', { path: show(unknown), direction })

  const selected = await (direction === 'undo' ? selectForUndo : selectForRedo)(blobs, history, request)
  const { changes, conflicts } = await reverseSelected(storage, history, selected, request)
  const safeguards = safeguardsFor(root, rows, selected, changes)
  if (direction === 'redo')
    safeguards.dependencies = safeguardsFor(root, [{ steps: lastReversalSteps }], selected, changes).dependencies

  const inRepositories = stepsInRepositories(rows)
  const gitNotes =
    direction === 'undo'
      ? [...inRepositories].map(({ path }) => phrase('undo.uncovered.git', { path: show(path) }))
      : []
  if (changes.length === 0 && direction === 'undo') {
    const isTraceless = lastingPaths(steps.filter((step) => !inRepositories.has(step))).size === 0
    const reasons = [
      ...describeStaying(root, safeguards),
      ...(isTraceless ? [...describeUncovered(rows), ...gitNotes] : []),
    ]
    if (reasons.length > 0) throw new CannotUndo(reasons)
  }

  const changed = new Set(changes.map(({ path }) => path))
  const commands = rows.flatMap(({ command, doubt, steps: own }) => {
    const paths = own.flatMap(({ path }) => (changed.has(path) ? show(path) : []))
    return command === null || paths.length === 0 ? [] : { command, doubt, paths }
  })
  const later = direction === 'undo' ? commandsWithoutChanges(db, root, rows.at(-1)?.id ?? 0, turns) : []
  const notCovered = [
    ...selected.notes,
    ...later.map((command) => phrase('undo.uncovered.later', { command: briefCommand(command) })),
    ...rows.flatMap((row) => row.notes),
    ...gitNotes,
  ]
  return { direction, changes, safeguards, conflicts: conflicts.map(show), commands, notCovered }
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
