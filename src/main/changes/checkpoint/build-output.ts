// A command's changes in ignored build folders are journalled, since people keep files of their own there. Once a build
// has made such a file again, the change no longer counts, so that it is no conflict for an undo and takes no space.
import { dirname } from 'node:path'
import type { PathState } from '@shared/views'
import type { Database } from '../../store/database'
import { lstatIfReachable } from '../../workspace/paths'
import type { Blobs } from '../../workspace/write/blobs'
import { sameContent } from '../../workspace/write/state'
import { readState, type CommandStep } from './compare'
import { replaceSteps } from './saves'
import { isKept } from './store'

/** The steps in build folders whose paths have changed since, other than by a later one of `steps`. */
export function remadeOutput(blobs: Blobs, steps: CommandStep[]): Set<CommandStep> {
  const presence = new Map<string, boolean>()
  // Thousands of paths may lie under one folder that is gone.
  function exists(path: string): boolean {
    const folder = dirname(path)
    if (!presence.has(path))
      presence.set(path, folder === path || (exists(folder) && lstatIfReachable(path) !== undefined))
    return presence.get(path) === true
  }
  const beforeLater = new Map<string, PathState>()
  function isAsLeft({ path, after }: CommandStep): boolean {
    const known = beforeLater.get(path)
    if (after.kind === 'absent') return known ? known.kind === 'absent' : !exists(path)
    // What a later command has kept was never read, so it cannot be compared here.
    return known ? known.kind === after.kind : sameContent(after, readState(blobs, path) ?? { kind: 'absent' })
  }

  const remade = new Set<CommandStep>()
  for (const step of steps.toReversed()) {
    if (step.isBuildOutput && !isAsLeft(step)) remade.add(step)
    else beforeLater.set(step.path, step.before)
  }
  return remade
}

/** Takes those steps out of the turn's rows. Gives the places in the store of the files that were kept for them. */
export function dropRemadeOutput(db: Database, blobs: Blobs, turn: number): string[] {
  const OWN = 'FROM journal WHERE turn_id = ? AND direction IS NULL AND owner IS NULL'
  if (!db.sql(`SELECT 1 ${OWN} AND instr(steps, '"isBuildOutput"')`).get(turn)) return []
  const rows = db
    .sql<{ id: number; steps: string }>(`SELECT id, steps ${OWN} ORDER BY id`)
    .all(turn)
    .map((row) => ({ row, steps: JSON.parse(row.steps) as CommandStep[] }))
  const remade = remadeOutput(
    blobs,
    rows.flatMap(({ steps }) => steps),
  )
  for (const { row, steps } of rows) {
    const rest = steps.filter((step) => !remade.has(step))
    if (rest.length < steps.length) replaceSteps(db, row, rest)
  }
  return [...remade].flatMap(({ before }) => (isKept(before) ? before.unread.keptAt : []))
}
