// Files and whole folders that are never read. A change set can only rename them.
import fs, { type Stats } from 'node:fs'
import { dirname } from 'node:path'
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'
import { nativePath } from '../../base/file-names'
import { lstatIfPresent, upwards } from '../paths'
import { openPath, WRITE } from './access'
import { opaqueState, sameContent } from './state'

export interface OpaqueMove {
  from: string
  to: string
  state: Extract<PathState, { kind: 'opaque' }>
}

export const isOpaque = ({ before, after }: Change): boolean => before.kind === 'opaque' || after.kind === 'opaque'

export const holds = (stats: Stats | undefined, state: PathState): boolean => sameContent(opaqueState(stats), state)

/** In an order in which each finds its place free. Throws unless all that is opaque both leaves and arrives. */
export function opaqueMovesIn(changes: Change[]): OpaqueMove[] {
  const own = new Map(changes.filter(isOpaque).map((change) => [change.path, change]))
  if (own.size === 0) return []
  const arrivals = new Map([...own.values()].map((change) => [change.movedFrom, change]))
  const moves: OpaqueMove[] = []
  // Each chain of moves starts at a free place, and goes on at the place that the last move has freed.
  for (const start of own.values()) {
    let arrival = start.before.kind === 'absent' ? start : undefined
    while (arrival?.after.kind === 'opaque') {
      const source = own.get(arrival.movedFrom ?? '')
      if (!source || !sameContent(source.before, arrival.after) || arrivals.get(source.path) !== arrival) break
      moves.push({ from: source.path, to: arrival.path, state: arrival.after })
      arrival = source
    }
  }
  const left = new Set(moves.map(({ from }) => from))
  const reached = new Set(moves.map(({ to }) => to))
  for (const { path, before, after } of own.values()) {
    if ((before.kind !== 'absent' && !left.has(path)) || (after.kind !== 'absent' && !reached.has(path)))
      throw new Error(`${path} can only be moved, and the other half of its move is missing`)
  }
  const inside = changes.find(({ path }) => upwards(dirname(path)).some((folder) => own.has(folder)))
  if (inside) throw new Error(`${inside.path} lies in a folder that moves as a whole`)
  return moves
}

/** Node has no rename that refuses to overwrite, so both ends are checked at the last moment. */
export function moveOpaque({ from, to, state }: OpaqueMove): void {
  const stats = lstatIfPresent(from)
  if (!stats || !holds(stats, state)) throw new Error(`${from} is no longer what was to be moved`)
  if (lstatIfPresent(to)) throw new Error(`${to} is no longer free`)
  // A folder that gets another parent has its `..` rewritten.
  const close = stats.isDirectory() ? openPath(from, stats, WRITE) : undefined
  try {
    fs.renameSync(nativePath(from), nativePath(to))
  } catch (error) {
    close?.()
    throw error
  }
  close?.(to)
}
