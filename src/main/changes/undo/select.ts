// Decides which of a turn's steps can be taken back without losing anything, and says why the others stay.
import { phrase, say, type Phrase } from '@shared/i18n'
import type { Safeguards } from '@shared/undo'
import type { Change, ChangeSet } from '../../api/files'
import { withoutImpliedFolders } from '../describe'
import { isWithin, lstatIfReachable, showPath, upwards } from '../../workspace/paths'
import type { Blobs } from '../../workspace/write/blobs'
import { isOpaque, opaqueState, type OpaqueMove } from '../../workspace/write/state'
import { databasesIn, filesOfDatabase, isAsLeft } from './databases'
import { followMoves, lastCopies, namedSources } from './last-copy'
import { gitFolderAround, movedRepositories, type HeldFolder } from './repositories'
import type { JournalRow } from './turns'

export interface SelectRequest {
  root: string
  /** The turns' own rows. They say where content came from, so a redo, which brings content back, gives none. */
  rows: JournalRow[]
  /** The commits to take back, oldest first. */
  commits: Change[][]
  /** When the last of the commits were written. */
  writtenAt: number
  /** Real paths that the user leaves as they are, with all under them. */
  except: string[]
  held: HeldFolder[]
}

export interface Selection {
  /** What is left to take back, without opaque steps. */
  commits: Change[][]
  moves: OpaqueMove[]
  staying: Map<Change, Phrase>
  /** Groups of real paths that must be taken back together. */
  units: string[][]
  /** The files of databases that go back whole, whatever their log's index holds by now. */
  databaseFiles: Set<string>
}

/** Finds the rename that takes each opaque file or folder back, with its steps. `move` is absent where none can. */
function movesBack(commits: Change[][]): { steps: Change[]; move?: OpaqueMove }[] {
  const touched = new Set(commits.flat().flatMap((step) => (isOpaque(step) ? [] : upwards(step.path))))
  /** Each chain of moves, keyed by where the file or folder lies after the latest one. */
  const chains = new Map<string, { origin: string; steps: Change[] }>()
  for (const steps of commits.map((all) => all.filter(isOpaque))) {
    const arrivals = steps.flatMap((step) => {
      const { path, movedFrom } = step
      if (movedFrom === undefined) return []
      const earlier = chains.get(movedFrom) ?? { origin: movedFrom, steps: [] }
      chains.delete(movedFrom)
      const departure = steps.filter((other) => other.path === movedFrom && other.after.kind === 'absent')
      return { path, origin: earlier.origin, steps: [...earlier.steps, ...departure, step] }
    })
    for (const { path, ...chain } of arrivals) chains.set(path, chain)
  }
  const ends = [...chains].flatMap(([from, { origin }]) => [from, origin])
  const isNested = (path: string): boolean =>
    ends.some((other) => other !== path && (isWithin(other, path) || isWithin(path, other)))
  return [...chains].flatMap(([from, { origin: to, steps }]) => {
    const state = opaqueState(lstatIfReachable(from))
    // It has been put back already.
    if (from === to || (state.kind !== 'opaque' && lstatIfReachable(to))) return []
    const isFree = !lstatIfReachable(to) && ![from, to].some((path) => touched.has(path) || isNested(path))
    return { steps, move: state.kind === 'opaque' && isFree ? { from, to, state } : undefined }
  })
}

export async function selectSteps(blobs: Blobs, request: SelectRequest): Promise<Selection> {
  const { root, rows, commits, writtenAt, except } = request
  const steps = commits.flat()
  /** Places that stay as they are, with all under them. The user's own have no reason. */
  const places = new Map<string, Phrase | undefined>(except.map((path) => [path, undefined]))
  const hold = (paths: string[], reason: Phrase): void =>
    paths.forEach((path) => places.has(path) || places.set(path, reason))
  const placeOf = (path: string): string | undefined =>
    places.size > 0 ? upwards(path).find((above) => places.has(above)) : undefined
  const isLeftOut = ({ path }: Change): boolean => placeOf(path) !== undefined
  for (const { folder, reason } of request.held) hold([folder], reason)

  const uncovered = new Set(rows.flatMap(({ facts }) => facts?.uncovered ?? []))
  const databases = databasesIn(blobs, steps).map(filesOfDatabase)
  for (const files of databases) {
    if (files.slice(0, -1).some((file) => uncovered.has(file))) hold(files, phrase('undo.stays.databaseUncovered'))
    else if (!(await isAsLeft(files[0] ?? '', steps, writtenAt))) hold(files, phrase('undo.stays.databaseChanged'))
  }
  const moves = movesBack(commits)
  for (const { steps: own, move } of moves)
    if (!move)
      hold([own.at(-1)?.path ?? ''], phrase('undo.stays.cannotMove', { path: showPath(root, own[0]?.path ?? root) }))

  // Leaving out one part of a unit leaves out the rest, which may in turn make a file the last copy of something.
  const units = [
    ...databases.map((paths) => ({ paths, reason: phrase('undo.stays.database') })),
    ...movedRepositories(root, steps).map((paths) => ({ paths, reason: phrase('undo.stays.repositoryMoved') })),
    ...moves.map(({ steps: own }) => ({ paths: own.map(({ path }) => path), reason: phrase('undo.stays.move') })),
  ]
  let standing = new Map<Change, Phrase>()
  for (let count = -1; count !== places.size;) {
    count = places.size
    standing = lastCopies(root, rows, steps, isLeftOut)
    const stuck = new Set(steps.flatMap((step) => (standing.has(step) || isLeftOut(step) ? upwards(step.path) : [])))
    for (const { paths, reason } of units)
      if (paths.some((path) => stuck.has(path) || places.has(path))) hold(paths, reason)
  }

  const staying = new Map(standing)
  for (const step of steps) {
    const place = placeOf(step.path)
    const reason = place === undefined ? undefined : places.get(place)
    if (reason && !staying.has(step)) staying.set(step, reason)
    if (place !== undefined && except.some((path) => isWithin(path, step.path))) staying.delete(step)
  }
  const isTaken = (step: Change): boolean => !standing.has(step) && !isLeftOut(step)
  return {
    commits: commits.map((own) => own.filter((step) => isTaken(step) && !isOpaque(step))),
    moves: moves.flatMap(({ steps: own, move }) => (move && own.every(isTaken) ? move : [])),
    staying,
    units: units.map(({ paths }) => paths),
    databaseFiles: new Set(databases.flat()),
  }
}

/** Collects the rules that a front end must respect when the user picks among `changes`. */
export function safeguardsFor(
  root: string,
  rows: Pick<JournalRow, 'steps' | 'doubt' | 'facts'>[],
  selection: Selection,
  changes: ChangeSet,
): Safeguards {
  const show = (path: string): string => showPath(root, path)
  const commits = rows.map(({ steps }) => steps)
  const leaves = withoutImpliedFolders(changes).map(({ path }) => path)
  const offered = new Set(changes.flatMap(({ path }) => upwards(path)))
  const changed = new Set(changes.map(({ path }) => path))

  // Most builds take long, and the command's own line names what it does to their output.
  const inDoubt = new Set(
    rows.flatMap(({ doubt, steps }) => (doubt ? steps.filter((step) => !step.isBuildOutput) : [])),
  )
  const doubtful = followMoves(commits, (step) => (inDoubt.has(step) ? [true] : []))
  const named = namedSources(rows)
  const removed = new Map(
    [...new Set(named.values())].map((paths) => [
      paths,
      paths.filter((path) => changed.has(path) && !lstatIfReachable(path)),
    ]),
  )
  const sources = followMoves(commits, ({ path }, source) =>
    source === undefined ? (removed.get(named.get(path) ?? []) ?? []) : [source],
  )
  const dependencies = changes.flatMap(({ path, before, after }) => {
    const own = (sources.get(path) ?? []).filter((source) => source !== path && changed.has(source))
    const isFile = before.kind === 'file' || after.kind === 'file'
    return isFile && own.length > 0 && lstatIfReachable(path) ? { path: show(path), sources: own.map(show) } : []
  })

  const stayingSteps = withoutImpliedFolders([...selection.staying.keys()])
  const staying = new Map<string, { paths: Set<string>; reason: Phrase }>()
  for (const step of stayingSteps) {
    const reason = selection.staying.get(step) ?? ''
    const group = staying.get(say(reason)) ?? { paths: new Set(), reason }
    staying.set(say(reason), group)
    group.paths.add(show(gitFolderAround(step.path) ?? step.path))
  }
  return {
    doubtful: leaves.filter((path) => doubtful.has(path)).map(show),
    units: selection.units
      .map((paths) => [...new Set(paths)].filter((path) => offered.has(path)).map(show))
      .filter((paths) => paths.length > 1),
    dependencies,
    staying: [...staying.values()].map(({ paths, reason }) => ({ paths: [...paths], reason })),
  }
}
