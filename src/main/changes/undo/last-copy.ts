// Finds the steps that must stand, because taking one back would remove the last copy of what it brought.
import { phrase, type Phrase } from '@shared/i18n'
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'
import { isWithin, listPaths, lstatIfReachable, showPath, upwards } from '../../workspace/paths'
import { sameContent } from '../../workspace/write/state'
import { sourcesOf, identifyingHash } from './reverse'
import { unstashedSteps } from './repositories'
import type { JournalRow } from './turns'

/** No more sources than this are named for one file. */
const MOST_SOURCES = 20

const sizeOf = (state: PathState): number => (state.kind === 'file' ? state.size : 0)
const bringsContent = ({ before, after }: Change): boolean =>
  identifyingHash(after) !== undefined && !sameContent(before, after)

/** A row from before origins were recorded has only the file's own times to go by. */
function arrivalsOf({ facts, command, steps, turnStartedAt }: JournalRow): Set<string> {
  if (facts || command === null) return new Set(facts?.arrivals)
  const isOlder = ({ path, before }: Change): boolean => {
    const stats = lstatIfReachable(path)
    // A file that was written in place keeps its time of birth, and has come from nowhere.
    const bornAt = (before.kind !== 'file' && stats?.birthtimeMs) || Infinity
    return stats !== undefined && Math.min(bornAt, stats.mtimeMs) < turnStartedAt
  }
  return new Set(steps.filter(isOlder).map(({ path }) => path))
}

/** Maps each path that a command may have filled with a copy to the sources that the command named. */
export function namedSources(rows: Pick<JournalRow, 'steps' | 'facts'>[]): Map<string, string[]> {
  const sources = new Map<string, string[]>()
  for (const { facts, steps } of rows) {
    if (!facts || facts.copied.length === 0) continue
    const overwritten = new Set(facts.overwritten)
    for (const step of steps) {
      const isFilled = step.before.kind === 'absent' || overwritten.has(step.path)
      if (isFilled && bringsContent(step) && step.movedFrom === undefined) sources.set(step.path, facts.copied)
    }
  }
  return sources
}

/** The steps of `rows` whose content has no known way back to where it came from. */
function stepsOfUnknownOrigin(root: string, rows: JournalRow[]): Map<Change, Phrase> {
  const reasons = new Map<Change, Phrase>()
  const restored = rows.flatMap(({ steps }) =>
    steps.flatMap(({ path, before }) => (before.kind === 'absent' ? [] : path)),
  )
  const isRestored = new Set(restored.flatMap(upwards))
  const arrived = phrase('undo.stays.arrived')
  for (const [index, row] of rows.entries()) {
    const arrivals = arrivalsOf(row)
    const moves = sourcesOf(row.steps)
    // One command may pack a folder, and the next remove it.
    const later = rows.slice(index).flatMap(({ facts }) => facts ?? [])
    const lost = later.flatMap((facts) => facts.lost).filter((path) => !isRestored.has(path))
    const lostSizes = new Set(later.flatMap((facts) => facts.lostSizes))
    const mayPack = lost.length > 0 && row.command !== null && !row.facts?.isSelfContained
    const holdsLost = lost.length > 0 ? phrase('undo.stays.sourceGone', { sources: listPaths(root, lost) }) : arrived
    for (const step of row.steps) {
      if (!bringsContent(step) || moves.has(step.path) || step.movedFrom !== undefined) continue
      const isCopy = [sizeOf(step.after), sizeOf(step.after) - sizeOf(step.before)].some((size) => lostSizes.has(size))
      if (arrivals.has(step.path)) reasons.set(step, arrived)
      else if ((isCopy && !row.facts?.isSelfContained) || (mayPack && step.before.kind === 'absent'))
        reasons.set(step, holdsLost)
    }
  }
  const unstashed = phrase('undo.stays.stash')
  for (const step of unstashedSteps(rows)) if (bringsContent(step)) reasons.set(step, unstashed)
  return reasons
}

/**
 * `steps` are all that would be taken back, oldest first, and `isLeftOut` says which of them will not be for other
 * reasons. `rows` say where content came from. Gives each step that must stand, with the reason.
 */
export function lastCopies(
  root: string,
  rows: JournalRow[],
  steps: Change[],
  isLeftOut: (step: Change) => boolean,
): Map<Change, Phrase> {
  const standing = stepsOfUnknownOrigin(root, rows)
  const named = namedSources(rows)
  const byPath = Map.groupBy(steps, ({ path }) => path)
  const lost = rows.flatMap(({ facts }) => facts?.lost ?? [])

  // A step that stands keeps its old content from coming back, which may make another file the last copy of that.
  for (let count = -1; count !== standing.size;) {
    count = standing.size
    for (const [step, reason] of [...standing]) {
      const own = byPath.get(step.path) ?? []
      for (const earlier of own.slice(0, Math.max(0, own.indexOf(step))))
        if (!standing.has(earlier)) standing.set(earlier, reason)
    }
    const unrestored = steps.filter((step) => step.before.kind !== 'absent' && (standing.has(step) || isLeftOut(step)))
    const destroyed = unrestored.filter(({ before, after }) => !sameContent(before, after))
    const places = new Set(destroyed.flatMap(({ path }) => upwards(path)))
    const byHash = new Map(destroyed.map(({ before, path }) => [identifyingHash(before), path]))
    const isGone = (source: string): boolean =>
      places.has(source) ||
      lost.some((path) => isWithin(source, path)) ||
      (!byPath.get(source)?.some(({ before }) => before.kind !== 'absent') && !lstatIfReachable(source))
    const goneOf = new Map([...new Set(named.values())].map((sources) => [sources, sources.find(isGone)]))

    for (const step of steps) {
      if (standing.has(step) || isLeftOut(step) || !bringsContent(step)) continue
      const origin = step.movedFrom !== undefined && places.has(step.movedFrom) ? step.movedFrom : undefined
      const source = origin ?? byHash.get(identifyingHash(step.after)) ?? goneOf.get(named.get(step.path) ?? [])
      if (source !== undefined && source !== step.path)
        standing.set(step, phrase('undo.stays.sourceGone', { sources: showPath(root, source) }))
    }
  }
  return standing
}

/** Follows a property of paths through the moves of `commits`. `own` gives what a step adds to it. */
export function followMoves<T>(commits: Change[][], own: (step: Change, source?: string) => T[]): Map<string, T[]> {
  const found = new Map<string, T[]>()
  for (const steps of commits) {
    const sources = sourcesOf(steps)
    const updates = steps.map((step): [string, T[]] => {
      const source = step.movedFrom ?? sources.get(step.path)?.path
      const inherited = [step.path, source ?? ''].flatMap((path) => found.get(path) ?? [])
      return [step.path, [...new Set([...inherited, ...own(step, source)])].slice(0, MOST_SOURCES)]
    })
    for (const [path, values] of updates) if (values.length > 0) found.set(path, values)
  }
  return found
}
