// Works out how to take commits back from the disk as it is now, keeping whatever else has changed.
import { dirname, join } from 'node:path'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { withUnsaved, type Editors } from '../../workspace/editors'
import { upwards } from '../../workspace/paths'
import { withAccess, type Access } from '../../workspace/write/access'
import type { Blobs } from '../../workspace/write/blobs'
import { mergeAroundConflicts, mergeExactly } from '../../workspace/write/merge'
import { ABSENT, captureThrough, modeIn, sameContent, sameState, type OpaqueMove } from '../../workspace/write/state'
import {
  attributesOf,
  attributesToSet,
  ownerOf,
  sameOwner,
  withJournalledOwner,
  withOwner,
} from '../../workspace/write/attributes'
import { startPhase, type OnProgress } from '../../workspace/write/progress'

export interface Reversal {
  /** The changes start from the disk as it is now. For a conflict, they restore the old version of what collides. */
  changes: ChangeSet
  conflicts: string[]
}

export interface ReverseOptions {
  /** Renames to make as well. No step of the commits may lie at or under either end of one. */
  moves?: OpaqueMove[]
  onProgress?: OnProgress
  /** Their unsaved text counts as the file's. */
  editors?: Editors
}

// Recognises a file under another name by its bytes.

/** Gives the hash that identifies a file across a rename. An empty file has none, since all of them look alike. */
export const identifyingHash = (state: PathState): string | undefined =>
  state.kind === 'file' && state.size > 0 ? state.hash : undefined

/** The path that each new file of a commit came from, where its bytes say so. */
export function sourcesOf(steps: Change[]): Map<string, Change> {
  const removals = steps.filter(({ before, after }) => before.kind === 'file' && after.kind === 'absent')
  const byPath = new Map(removals.map((step) => [step.path, step]))
  const byHash = Map.groupBy(removals, ({ before }) => identifyingHash(before))
  return new Map(
    steps.flatMap(({ path, before, after, movedFrom = '' }) => {
      const alike = identifyingHash(after) ? (byHash.get(identifyingHash(after)) ?? []) : []
      const source = byPath.get(movedFrom) ?? (alike.length === 1 ? alike[0] : undefined)
      return source && before.kind === 'absent' ? [[path, source] as const] : []
    }),
  )
}

/** A mode, an owner or an attribute goes back only if the step changed it and nobody has since. */
function withAttributes(state: PathState, { before, after }: Change, current: PathState): PathState {
  if (current.kind !== state.kind) return state
  const keptKind = before.kind === after.kind
  const ownerGoesBack = keptKind && ownerOf(after) !== undefined && sameOwner(ownerOf(current), ownerOf(after))
  const owned = withOwner(state, (ownerGoesBack ? ownerOf(before) : undefined) ?? ownerOf(current))
  if (owned.kind !== 'file' && owned.kind !== 'folder') return owned
  const modeGoesBack = keptKind && modeIn(current) === modeIn(after)
  const mode = (modeGoesBack ? modeIn(before) : undefined) ?? modeIn(current)
  return { ...owned, mode, attributes: { ...attributesOf(current), ...attributesToSet(after, before, current) } }
}

/** `commits` are in the order in which they were written. */
export function reverse(
  blobs: Blobs,
  commits: Change[][],
  encoding: string,
  options: ReverseOptions = {},
): Promise<Reversal> {
  const withOwners = commits.map((steps) => steps.map(withJournalledOwner))
  return withAccess((access) => reverseThrough(access, blobs, withOwners, encoding, options))
}

async function reverseThrough(
  access: Access,
  blobs: Blobs,
  commits: Change[][],
  encoding: string,
  { moves = [], onProgress, editors }: ReverseOptions,
): Promise<Reversal> {
  const onDisk = new Map<string, PathState>()
  const wanted = new Map<string, PathState>()
  const conflicts = new Set<string>()
  /** Where an edited file that is on its way back lies on the disk. */
  const origins = new Map<string, string>()

  async function stateAt(path: string): Promise<PathState> {
    if (!onDisk.has(path))
      onDisk.set(path, await withUnsaved({ blobs, editors, encoding }, path, await captureThrough(access, blobs, path)))
    return wanted.get(path) ?? onDisk.get(path) ?? ABSENT
  }

  async function takeBack(step: Change): Promise<void> {
    const { path, before, after } = step
    const current = await stateAt(path)
    let state: PathState | undefined
    if (sameContent(current, before) || sameContent(before, after)) state = current
    else if (sameContent(current, after)) state = before
    else state = await mergeExactly(blobs, { before: after, after: before }, current, encoding)
    if (!state) {
      conflicts.add(path)
      state = (await mergeAroundConflicts(blobs, { before: after, after: current }, before, encoding)) ?? before
    }
    wanted.set(path, withAttributes(state, step, current))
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

  const total = commits.reduce((sum, steps) => sum + steps.length, 0)
  const tick = startPhase(onProgress, { total, items: total })
  for (const steps of commits.toReversed()) {
    const sources = sourcesOf(steps)
    const done = new Set<Change>()
    // Looking at the disk is the slow part, and each path is looked at once.
    for (const step of steps) {
      const source = sources.get(step.path)
      if (!source) continue
      if (await moveBack(step.path, step, source)) done.add(step).add(source)
      await tick()
    }
    for (const step of steps) {
      if (!done.has(step)) await takeBack(step)
      if (!sources.has(step.path)) await tick()
    }
  }

  for (const { from, state } of moves) {
    onDisk.set(from, state)
    wanted.set(from, ABSENT)
  }
  for (const { to, state } of moves) wanted.set(to, state)
  const movedFrom = new Map(moves.map(({ from, to }) => [to, from]))

  // A folder that still holds something stays. The innermost decide first.
  for (const [path, state] of [...wanted].sort(([a], [b]) => b.length - a.length)) {
    const found = onDisk.get(path)
    if (found?.kind !== 'folder' || state.kind === 'folder') continue
    if (access.list(path).every((name) => wanted.get(join(path, name))?.kind === 'absent')) continue
    if (state.kind !== 'absent') conflicts.add(path)
    else wanted.set(path, found)
  }
  // What comes back needs its folders.
  const parents = new Set([...wanted].flatMap(([path, state]) => (state.kind === 'absent' ? [] : dirname(path))))
  for (const parent of parents) {
    for (const folder of upwards(parent)) {
      const above = await stateAt(folder)
      if (above.kind === 'folder') break
      if (above.kind !== 'absent') conflicts.add(folder)
      const found = onDisk.get(folder)
      wanted.set(folder, found?.kind === 'folder' ? found : { kind: 'folder' })
    }
  }

  const changes = [...wanted]
    .map(([path, after]) => ({ path, before: onDisk.get(path) ?? ABSENT, after, movedFrom: movedFrom.get(path) }))
    .filter(({ before, after }) => !sameState(before, after) || attributesToSet(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
  // A conflict under a name that the file only passes through shows where the user has edited it.
  const changed = new Set(changes.map(({ path }) => path))
  const shown = new Set([...conflicts].map((path) => (changed.has(path) ? path : origins.get(path))))
  return { changes, conflicts: [...changed].filter((path) => shown.has(path)) }
}
