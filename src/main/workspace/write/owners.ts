// Whose a file is, and giving it back to them.
import fs, { type Stats } from 'node:fs'
import { codeOf } from '@shared/errors'
import type { FileOwner, PathState } from '@shared/views'
import { nativePath } from '../../base/file-names'
import type { Step } from './journal'

/** Even root is refused on some network drives, and for an id that its container does not map. */
const REFUSALS = ['EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS']

export const ownerIn = ({ uid, gid }: Stats): FileOwner | undefined =>
  process.platform === 'win32' ? undefined : { uid, gid }

export const ownerOf = (state: PathState): FileOwner | undefined => ('owner' in state ? state.owner : undefined)

/** An unknown owner matches any. */
export const sameOwner = (a?: FileOwner, b?: FileOwner): boolean => !a || !b || (a.uid === b.uid && a.gid === b.gid)

export const withOwner = (state: PathState, owner: FileOwner | undefined): PathState =>
  state.kind === 'absent' || state.kind === 'opaque' ? state : { ...state, owner }

/** Earlier versions journalled the old file's owner on the step, and not in its state. */
export const withJournalledOwner = (step: Step): Step =>
  step.owner && !ownerOf(step.before) ? { ...step, before: withOwner(step.before, step.owner) } : step

export function mayGiveTo({ uid, gid }: FileOwner): boolean {
  const me = process.geteuid?.() ?? 0
  return me === 0 || (uid === me && process.getgroups?.().includes(gid) === true)
}

/**
 * Only root can give a file away; anyone else can choose among their own groups. Returns whether the path has that
 * owner now. With `mayFail`, a refusal by the system is no error.
 */
export function giveOwner(path: string, owner: FileOwner | undefined, { mayFail }: { mayFail: boolean }): boolean {
  if (!owner) return true
  const stats = fs.lstatSync(nativePath(path))
  if (sameOwner(stats, owner)) return true
  const nearest = mayGiveTo(owner) ? owner : { uid: stats.uid, gid: owner.gid }
  if (!mayGiveTo(nearest)) return false
  try {
    fs.lchownSync(nativePath(path), nearest.uid, nearest.gid)
    return nearest === owner
  } catch (error) {
    if (mayFail && REFUSALS.includes(codeOf(error) ?? '')) return false
    throw error
  }
}
