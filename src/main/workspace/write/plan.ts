// Checks a change set against the disk as it is now, and decides how each change will be written.
import { accessSync, constants, readdirSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { ToolError } from '../../api/tool'
import { lstatIfPresent, realPath, upwards } from '../paths'
import { guessLike } from '../text/codec'
import { merge } from '../text/merge'
import type { Blobs } from './blobs'
import { isSwap, temporaryBeside } from './disk'
import type { Step } from './journal'
import { ABSENT, captureState, sameContent, sameState, storedDocument } from './state'

export class Conflict extends ToolError {
  constructor(path: string, how = 'in the same place as your change') {
    super(
      `${path} has changed since you read it, ${how}. Nothing was written, and the other change stays. ` +
        'Read it again and redo your change on what is there now.',
    )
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
    accessSync(path, constants.W_OK)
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
    throw new ToolError(
      `${target} is read-only for this user. Nothing was written. Ask the user whether it should be changed.`,
    )
  }
}

/** A rename would part the file from its other names or its owner, or its folder allows none. */
function needsInPlace(path: string, { nlink, uid, gid }: Stats): boolean {
  const me = process.geteuid?.() ?? 0
  const canKeepOwner = me === 0 || (uid === me && process.getgroups?.().includes(gid))
  return nlink > 1 || !canKeepOwner || !mayWrite(dirname(path))
}

/** Makes `change` in `current`. Undefined unless all are text, and they do not collide. */
export async function mergeChange(
  blobs: Blobs,
  { before, after }: Change,
  current: PathState,
  preferred: string,
  options?: { skipsConflicts: boolean },
): Promise<Extract<PathState, { kind: 'file' }> | undefined> {
  if (before.kind !== 'file' || after.kind !== 'file' || current.kind !== 'file') return undefined
  const [base, ours] = await Promise.all([before, after].map((state) => storedDocument(blobs, state, preferred)))
  const theirs = ours && (await storedDocument(blobs, current, guessLike(ours, preferred)))
  const merged = base && ours && theirs && merge(base.text, ours.text, theirs, options)
  return merged && { kind: 'file', ...blobs.put(merged.bytes), encoding: merged.encoding }
}

const setsMode = ({ before, after }: Change): boolean =>
  before.kind === after.kind &&
  'mode' in before &&
  'mode' in after &&
  after.mode !== undefined &&
  after.mode !== before.mode

const versionOf = (stats: Stats | undefined): string =>
  stats && !stats.isDirectory() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : ''

/** `restores`: a read-only mark does not keep a file from getting its own old bytes back. */
export async function planCommit(
  blobs: Blobs,
  changes: ChangeSet,
  encoding: string,
  { restores = false } = {},
): Promise<Plan> {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  const versions = new Map<string, string>()
  const writesByInode = new Map<string, PathState>()
  const steps: Step[] = []
  const merged: string[] = []
  const becomingFolders = new Set(
    changes.flatMap((change) => (isSwap(change) && change.after.kind === 'folder' ? change.path : [])),
  )

  for (const change of changes) {
    const { path } = change
    // Until that file or link has given way to its folder, nothing lies under it, and new content waits beside it.
    const blocker = becomingFolders.size > 0 && upwards(dirname(path)).find((above) => becomingFolders.has(above))
    if (blocker && !lstatIfPresent(blocker)?.isDirectory()) {
      const temporary = change.after.kind === 'folder' ? undefined : temporaryBeside(blocker)
      steps.push({ path, before: ABSENT, after: change.after, temporary })
      continue
    }
    // What was judged must be what is written, even if a folder on the way has become a link since.
    if (realPath(dirname(path), path, { link: true }) !== path) throw new Conflict(path, 'and now leads elsewhere')
    const stats = lstatIfPresent(path)
    const before = await captureState(blobs, path, stats)
    versions.set(path, versionOf(stats))

    let { after } = change
    if (setsMode(change) ? sameState(before, after) : sameContent(before, after)) continue
    if (!sameContent(before, change.before) && !sameContent(before, after)) {
      const result = await mergeChange(blobs, change, before, encoding)
      if (!result) throw new Conflict(path)
      after = 'mode' in after ? { ...result, mode: after.mode } : result
      merged.push(path)
    }
    // Unless the change brings a mode of its own, the file keeps the one that it has by now.
    if (before.kind === 'file' && after.kind === 'file' && !setsMode(change)) after = { ...after, mode: before.mode }
    if (
      before.kind === 'folder' &&
      after.kind !== 'folder' &&
      readdirSync(path).some((name) => !byPath.has(join(path, name)))
    ) {
      throw new Conflict(path, 'and holds something new')
    }

    // A moved file is linked into place, which serves only if the change leaves its bytes as they are.
    const source = change.movedFrom === undefined ? undefined : byPath.get(change.movedFrom)
    const movedFrom = source && before.kind === 'absent' && sameContent(source.before, after) ? source.path : undefined
    const owned = source && !stats ? lstatIfPresent(source.path) : stats
    const step: Step = { path, before, after, movedFrom, owner: owned && { uid: owned.uid, gid: owned.gid } }
    if (!restores) assertWritable(step)

    if (stats?.isFile() && after.kind === 'file' && change.movedFrom === undefined && needsInPlace(path, stats)) {
      const inode = `${stats.dev} ${stats.ino}`
      if (!sameContent(writesByInode.get(inode) ?? after, after)) {
        throw new ToolError(`${path} is a hard link to another file of this change. Change them one reply at a time.`)
      }
      writesByInode.set(inode, after)
    } else if (after.kind === 'file' || after.kind === 'link') {
      step.temporary = temporaryBeside(path)
    }
    steps.push(step)
  }

  function recheck(): void {
    for (const [path, version] of versions) {
      if (versionOf(lstatIfPresent(path)) !== version) throw new Conflict(path, 'just as it was about to be written')
    }
  }
  return { steps, merged, recheck }
}
