// From turns to the change set that undoes or redoes them.
import { basename } from 'node:path'
import { UsageError, UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import { COVERAGE, type Direction, type UndoPreview } from '@shared/undo'
import type { Change, ChangeSet } from '../../api/files'
import { isAlive } from '../owner'
import { isGitFolder, isWithin, lstatIfPresent, showPath, upwards } from '../paths'
import type { Storage } from '../storage'
import { hashFile, type Blobs } from '../write/blobs'
import { liesInFolders } from '../write/state'
import { reverse } from './reverse'
import { lastingPaths, movesIn, rowsOf, stepsOf, tracelessCommands } from './turns'

export interface ReversalRequest {
  root: string
  direction: Direction
  /** Oldest first. */
  turns: number[]
  /** Real paths to leave as they are, with all under them. */
  except: string[]
  encoding: string
}

const MEGABYTE = 1024 * 1024
const BEYOND_SCANS = phrase('undo.uncovered.general', {
  size: COVERAGE.fileBytes / MEGABYTE,
  ignoredSize: COVERAGE.ignoredFileBytes / MEGABYTE,
})

/** A repository that a tool moved or removed whole comes back whole. One that stands is never written to. */
function pathsInRepositories(steps: Change[]): Set<string> {
  const paths = new Set(steps.map(({ path }) => path))
  const standsIn = (path: string): boolean => upwards(path).some((above) => isGitFolder(above) && !paths.has(above))
  return new Set([...paths].filter((path) => path.includes('.git') && standsIn(path)))
}

/** Names that came and went, and are free still. A file that was moved twice goes back by way of one. */
function passingPaths(steps: Change[]): Set<string> {
  const isFree = (path: string): boolean => !liesInFolders(path) || !lstatIfPresent(path)
  const byPath = [...Map.groupBy(steps, ({ path }) => path)]
  return new Set(byPath.flatMap(([path, own]) => (own[0]?.before.kind === 'absent' && isFree(path) ? path : [])))
}

/** The first path whose stored bytes are needed, and are missing or damaged. */
async function firstLost(blobs: Blobs, needed: Pick<Change, 'path' | 'after'>[]): Promise<string | undefined> {
  for (const { path, after } of needed) {
    if (after.kind !== 'file') continue
    const stored = await hashFile(blobs.pathOf(after.hash)).catch(() => undefined)
    if (stored?.hash !== after.hash) return path
  }
}

export async function planReversal(
  { db, blobs }: Storage,
  { root, direction, turns, except, encoding }: ReversalRequest,
): Promise<Omit<UndoPreview, 'turns'> & { changes: ChangeSet }> {
  const rows = rowsOf(db, turns)
  const running = rows.find(({ owner }) => owner !== null && isAlive(owner))
  if (running) throw new UserError('undo.commandRunning', { command: running.command ?? basename(root) })

  // The last undo or redo knows best: the user may have left files out of it, or settled a conflict in it.
  const move = movesIn(db, root).get(turns[0] ?? 0)
  const moved = move && String(move.turns) === String(turns) ? stepsOf(db, move) : []
  const movedPaths = new Set(moved.map(({ path }) => path))
  const own = rows.map(({ id, steps }) => steps.filter(({ path }) => id > (move?.id ?? 0) || !movedPaths.has(path)))
  const at = rows.findLastIndex(({ id }) => id < (move?.id ?? 0)) + 1
  const all = direction === 'redo' ? [moved] : own.toSpliced(at, 0, moved)

  const [lasting, inRepositories] = [lastingPaths(all.flat()), pathsInRepositories(all.flat())]
  const unknown = except.find((place) => ![...lasting].some((path) => isWithin(place, path)))
  if (unknown) throw new UsageError('undo.cli.unknownPath', { path: showPath(root, unknown), direction })
  const passing = passingPaths(all.flat().filter(({ path }) => !lasting.has(path)))
  const isTaken = ({ path }: Change): boolean =>
    (lasting.has(path) || passing.has(path)) &&
    !inRepositories.has(path) &&
    !except.some((place) => isWithin(place, path))
  const commits = all.map((steps) => steps.filter(isTaken))
  const { changes, conflicts } = await reverse(blobs, commits, encoding)

  // A merge fails for want of its base too, and that is no conflict for the user to settle.
  const colliding = new Set(conflicts)
  const bases = commits.flat().filter(({ path }) => colliding.has(path))
  const lost = await firstLost(blobs, [
    ...changes,
    ...bases,
    ...bases.map(({ path, before }) => ({ path, after: before })),
  ])
  if (lost) throw new UserError('undo.lost', { path: showPath(root, lost), direction })

  const show = (path: string): string => showPath(root, path)
  const changed = new Set(changes.map(({ path }) => path))
  const commands = rows
    .map(({ command, steps }) => ({
      command: command ?? '',
      paths: command === null ? [] : steps.flatMap(({ path }) => (changed.has(path) ? show(path) : [])),
    }))
    .filter(({ paths }) => paths.length > 0)
  const later = direction === 'undo' ? tracelessCommands(db, root, rows.at(-1)?.id ?? 0, turns) : []
  const notCovered: Phrase[] = [
    ...later.map((command) => phrase('undo.uncovered.later', { command })),
    ...rows.flatMap(({ notes }) => notes),
    ...[...inRepositories].map((path) => phrase('undo.uncovered.git', { path: show(path) })),
    ...(later.length > 0 || rows.some(({ command }) => command !== null) ? [BEYOND_SCANS] : []),
  ]
  return { direction, changes, conflicts: conflicts.map(show), commands, notCovered }
}
