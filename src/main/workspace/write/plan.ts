// Checks a change set against the disk as it is now, and decides how each change will be written.
import { accessSync, constants, type Stats } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Attributes, PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { ToolError } from '../../api/tool'
import { nativePath } from '../../base/file-names'
import { lstatIfPresent, realPath, upwards } from '../paths'
import {
  attributesAt,
  attributesOf,
  attributesToSet,
  canCopyAttributes,
  mayGiveTo,
  ownerIn,
  ownerOf,
  sameOwner,
  withOwner,
} from './attributes'
import { isSwap, temporaryBeside, type Writing } from './disk'
import type { Step } from './journal'
import { mergeExactly, mergeProposal } from './merge'
import { ABSENT, captureThrough, matchesOpaque, isOpaque, modeIn, opaqueMovesIn, sameContent, sameState } from './state'
import type { Tick } from './progress'

export class Conflict extends ToolError {
  constructor(path: string, how = 'in the same place as your change') {
    super(`${path} has changed since you read it, ${how}`, {
      advice:
        'Nothing was written, and the other change stays. Read it again and redo your change on what is there now.',
    })
  }
}

export interface Plan {
  steps: Step[]
  /** Paths whose change was merged with what someone saved meanwhile. */
  merged: string[]
  /** Throws if a path has been touched since the plan was made. */
  recheck(): void
}

function mayWrite(path: string): boolean {
  try {
    accessSync(nativePath(path), constants.W_OK)
    return true
  } catch {
    return false
  }
}

/** Refuses what the system would, and a file marked read-only even where root could write it. */
export function assertWritable({ path, before, after }: Change): void {
  const isEdit = before.kind === 'file' && after.kind === 'file'
  const target = isEdit ? path : dirname(path)
  const stats = lstatIfPresent(target)
  if (stats && (!mayWrite(target) || (isEdit && (stats.mode & 0o222) === 0))) {
    throw new ToolError(`${target} is read-only for this user`, {
      advice: 'Nothing was written. Ask the user whether it should be changed.',
    })
  }
}

/** A rename would part the file from its other names, its owner or its attributes, or its folder allows none. */
function needsInPlace({ path, after }: Step, stats: Stats, restores: boolean): boolean {
  if (stats.nlink > 1 || !mayWrite(dirname(path))) return true
  if (mayGiveTo(ownerOf(after) ?? stats) && canCopyAttributes(path)) return false
  // A restored file that we may not write to has to do without them.
  return !restores || stats.uid === process.geteuid?.() || mayWrite(path)
}

const setsMode = ({ before, after }: Change): boolean =>
  before.kind === after.kind && 'mode' in before && modeIn(after) !== undefined && modeIn(after) !== before.mode

const setsOwner = ({ before, after }: Change): boolean =>
  before.kind === after.kind && !sameOwner(ownerOf(before), ownerOf(after))

function attributesAfter({ before, after }: Change, current: PathState, restores: boolean): Attributes | undefined {
  if (current.kind === after.kind)
    return { ...attributesOf(current), ...(restores && attributesToSet(before, after, current)) }
  return restores || after.kind === 'folder' ? attributesOf(after) : undefined
}

/** Unless the change brings a mode, an owner or attributes of its own, the path keeps those that it has by now. */
function withAttributes(content: PathState, change: Change, current: PathState, restores: boolean): PathState {
  const stays = current.kind === content.kind
  const restored = restores && (!stays || setsOwner(change)) ? ownerOf(change.after) : undefined
  const state = withOwner(content, restored ?? ownerOf(current))
  if (state.kind !== 'file' && state.kind !== 'folder') return state
  const mode = modeIn(stays && !setsMode(change) ? current : change.after)
  return { ...state, mode, attributes: attributesAfter(change, current, restores) }
}

const versionOf = (stats: Stats | undefined): string =>
  stats && !stats.isDirectory() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : ''

/** What was judged must be what is written, even if a folder on the way has become a link since. */
function createRouteCheck({ access, restores }: Writing) {
  /** Each folder that has been checked, with the path that it was checked for. */
  const checked = new Map<string, string>()
  const leadsElsewhere = (path: string): Conflict => new Conflict(path, 'and now leads elsewhere')

  function checkFolder(folder: string, path: string): void {
    // A restored name is exact, so where it is missing, one that only looks like it does not count.
    const known = restores ? (upwards(folder).find((above) => access.lstat(above)) ?? folder) : folder
    if (realPath(known, known) !== known) throw leadsElsewhere(path)
  }

  return {
    check(path: string, stats: Stats | undefined): void {
      const folder = dirname(path)
      if (!checked.has(folder)) checkFolder(folder, path)
      checked.set(folder, path)
      if (restores && !stats) return
      if (realPath(folder, `./${basename(path)}`, { link: true }) !== path) throw leadsElsewhere(path)
    },
    checkAgain: (): void => checked.forEach((path, folder) => checkFolder(folder, path)),
  }
}

/** Opens the folders that the steps will write in, and calls `tick` for each change. */
export async function planCommit(writing: Writing, changes: ChangeSet, encoding: string, tick: Tick): Promise<Plan> {
  const { blobs, access, restores } = writing
  // Half a move is refused before anything is looked at.
  opaqueMovesIn(changes)
  const byPath = new Map(changes.map((change) => [change.path, change]))
  const routes = createRouteCheck(writing)
  const versions = new Map<string, string>()
  const writesByInode = new Map<string, PathState>()
  const merged: string[] = []
  const becomingFolders = new Set(
    changes.flatMap((change) => (isSwap(change) && change.after.kind === 'folder' ? change.path : [])),
  )

  /** Until a file or a link has given way to its folder, nothing lies under it, and new content waits beside it. */
  function planUnderSwap(change: Change): Step | undefined {
    const { path, after } = change
    const blocker = becomingFolders.size > 0 && upwards(dirname(path)).find((above) => becomingFolders.has(above))
    if (!blocker || access.lstat(blocker)?.isDirectory()) return undefined
    if (isOpaque(change)) return change
    return { path, before: ABSENT, after, temporary: after.kind === 'folder' ? undefined : temporaryBeside(blocker) }
  }

  function planOpaque(change: Change, stats: Stats | undefined): Step {
    if (!matchesOpaque(stats, change.before)) throw new Conflict(change.path, 'so the move cannot be made')
    access.openForWriting(dirname(change.path))
    return change
  }

  async function contentFor(change: Change, current: PathState): Promise<PathState> {
    if (sameContent(current, change.before) || sameContent(current, change.after)) return change.after
    const result = await (restores ? mergeExactly : mergeProposal)(blobs, change, current, encoding)
    if (!result) throw new Conflict(change.path)
    merged.push(change.path)
    return result
  }

  async function planContent(change: Change, stats: Stats | undefined): Promise<Step | undefined> {
    const { path } = change
    const before = stats ? await captureThrough(access, blobs, path, stats) : ABSENT
    versions.set(path, versionOf(stats))
    let after = withAttributes(await contentFor(change, before), change, before, restores)
    if (sameContent(before, change.after) && sameState(before, after) && !attributesToSet(before, after))
      return undefined
    const removesFolder = before.kind === 'folder' && after.kind !== 'folder'
    if (removesFolder && access.list(path).some((name) => !byPath.has(join(path, name))))
      throw new Conflict(path, 'and holds something new')

    const source = change.movedFrom === undefined ? undefined : byPath.get(change.movedFrom)
    const sourceStats = source && access.lstat(source.path)
    if (sourceStats && !stats) after = withOwner(after, ownerOf(after) ?? ownerIn(sourceStats))
    if (source && sourceStats?.isFile() && after.kind === 'file')
      after = { ...after, attributes: { ...after.attributes, ...attributesAt(source.path) } }
    // A moved file is linked into place, which serves only if the change leaves its bytes and its mode as they are.
    const isSameFile =
      source && sameContent(source.before, after) && modeIn(source.before) === (modeIn(after) ?? modeIn(source.before))
    const movedFrom = isSameFile && before.kind === 'absent' ? source.path : undefined
    const step: Step = { path, before, after, movedFrom }
    if (!restores) assertWritable(step)
    if (before.kind !== 'folder' || after.kind !== 'folder') access.openForWriting(dirname(path))

    const isEdit = before.kind === 'file' && after.kind === 'file' && change.movedFrom === undefined
    if (stats && isEdit && needsInPlace(step, stats, restores)) {
      const inode = `${stats.dev} ${stats.ino}`
      if (!sameContent(writesByInode.get(inode) ?? after, after)) {
        throw new ToolError(`${path} is a hard link to another file of this change`, {
          advice: 'Change them one reply at a time.',
        })
      }
      writesByInode.set(inode, after)
    } else if (after.kind === 'file' || after.kind === 'link') {
      step.temporary = temporaryBeside(path)
    }
    return step
  }

  async function planChange(change: Change): Promise<Step | undefined> {
    const stats = access.lstat(change.path)
    routes.check(change.path, stats)
    return isOpaque(change) ? planOpaque(change, stats) : planContent(change, stats)
  }

  const steps: Step[] = []
  for (const change of changes) {
    const step = planUnderSwap(change) ?? (await planChange(change))
    if (step) steps.push(step)
    await tick()
  }

  function recheck(): void {
    routes.checkAgain()
    const touched =
      [...versions].find(([path, version]) => versionOf(lstatIfPresent(path)) !== version)?.[0] ??
      steps.find((step) => isOpaque(step) && !matchesOpaque(access.lstat(step.path), step.before))?.path
    if (touched !== undefined) throw new Conflict(touched, 'just as it was about to be written')
  }
  return { steps, merged, recheck }
}
