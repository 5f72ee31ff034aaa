// Works out how to take commits back from the disk as it is now, keeping whatever else has changed.
import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { upwards } from '../paths'
import type { Blobs } from '../write/blobs'
import { mergeChange } from '../write/plan'
import { ABSENT, captureState, liesInFolders, sameContent, sameState } from '../write/state'
import { sourcesOf } from './renames'

export interface Reversal {
  /** From the disk as it is. For a conflict, the old version of what collides. */
  changes: ChangeSet
  conflicts: string[]
}

const modeOf = (state: PathState): number | undefined => ('mode' in state ? state.mode : undefined)

/** A mode goes back only if the step changed it and nobody has since. */
function withMode(state: PathState, { before, after }: Change, current: PathState): PathState {
  if ((state.kind !== 'file' && state.kind !== 'folder') || current.kind !== state.kind) return state
  const goesBack = before.kind === after.kind && modeOf(current) === modeOf(after)
  return { ...state, mode: (goesBack ? modeOf(before) : undefined) ?? current.mode }
}

/** `commits` are in the order in which they landed. */
export async function reverse(blobs: Blobs, commits: Change[][], encoding: string): Promise<Reversal> {
  const [onDisk, wanted] = [new Map<string, PathState>(), new Map<string, PathState>()]
  const conflicts = new Set<string>()
  /** Where an edited file that is on its way back lies on the disk. */
  const origins = new Map<string, string>()

  async function stateAt(path: string): Promise<PathState> {
    if (!onDisk.has(path)) onDisk.set(path, liesInFolders(path) ? await captureState(blobs, path) : ABSENT)
    return wanted.get(path) ?? onDisk.get(path) ?? ABSENT
  }

  async function takeBack(step: Change): Promise<void> {
    const { path, before, after } = step
    const current = await stateAt(path)
    let state: PathState | undefined
    if (sameContent(current, before) || sameContent(before, after)) state = current
    else if (sameContent(current, after)) state = before
    else state = await mergeChange(blobs, { path, before: after, after: before }, current, encoding)
    if (!state) {
      conflicts.add(path)
      const since = { path, before: after, after: current }
      state = (await mergeChange(blobs, since, before, encoding, { skipsConflicts: true })) ?? before
    }
    wanted.set(path, withMode(state, step, current))
  }

  /** A file that was moved and then edited goes back with the edit. */
  async function moveBack(path: string, { after }: Change, source: Change): Promise<boolean> {
    const current = await stateAt(path)
    const isEdited = current.kind === 'file' && !sameContent(current, after) && sameContent(source.before, after)
    if (!isEdited || (await stateAt(source.path)).kind !== 'absent') return false
    wanted.set(source.path, current).set(path, ABSENT)
    origins.set(source.path, origins.get(path) ?? path)
    return true
  }

  for (const steps of commits.toReversed()) {
    const [sources, done] = [sourcesOf(steps), new Set<Change>()]
    for (const step of steps) {
      const source = sources.get(step.path)
      if (source && (await moveBack(step.path, step, source))) done.add(step).add(source)
    }
    for (const step of steps) if (!done.has(step)) await takeBack(step)
  }

  // A folder that still holds something stays. The innermost decide first.
  for (const [path, state] of [...wanted].sort(([a], [b]) => b.length - a.length)) {
    const found = onDisk.get(path)
    if (found?.kind !== 'folder' || state.kind === 'folder') continue
    if (readdirSync(path).every((name) => wanted.get(join(path, name))?.kind === 'absent')) continue
    if (state.kind !== 'absent') conflicts.add(path)
    else wanted.set(path, found)
  }
  // What comes back needs its folders.
  for (const [path, state] of [...wanted]) {
    if (state.kind === 'absent') continue
    for (const folder of upwards(dirname(path))) {
      const above = await stateAt(folder)
      if (above.kind === 'folder') break
      if (above.kind !== 'absent') conflicts.add(folder)
      const found = onDisk.get(folder)
      wanted.set(folder, found?.kind === 'folder' ? found : { kind: 'folder' })
    }
  }

  const changes = [...wanted]
    .map(([path, after]) => ({ path, before: onDisk.get(path) ?? ABSENT, after }))
    .filter(({ before, after }) => !sameState(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
  // A conflict under a name that the file only passes through shows where the user has edited it.
  const changed = new Set(changes.map(({ path }) => path))
  const shown = new Set([...conflicts].map((path) => (changed.has(path) ? path : origins.get(path))))
  return { changes, conflicts: [...changed].filter((path) => shown.has(path)) }
}
