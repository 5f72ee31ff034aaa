// A file's owner and extended attributes. Linux keeps a file's access list among those attributes.
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import fs, { type Stats } from 'node:fs'
import type * as Xattr from '@napi-rs/xattr'
import { attempt, codeOf } from '@shared/errors'
import type { FileOwner, PathState } from '@shared/views'
import { nativePath } from '../../base/file-names'
import type { Step } from './journal'

const ACCESS_LIST = 'system.posix_acl_access'
const SELINUX_LABEL = 'security.selinux'
const GROUP_AND_OTHERS = 0o077

let library: typeof Xattr | undefined
const xattr = (): typeof Xattr => (library ??= createRequire(import.meta.url)('@napi-rs/xattr') as typeof Xattr)

/** Any owner may set these. Others need privileges, or belong to one kind of file system. */
const isCopied = (name: string): boolean => name === ACCESS_LIST || name.startsWith('user.')

/** Returns undefined where attributes cannot be listed. Node has no call for the access lists of macOS and Windows. */
function namesAt(path: string): string[] | undefined {
  if (process.platform !== 'linux' || !path.isWellFormed()) return undefined
  return attempt(() => xattr().listAttributesSync(path))
}

const valueAt = (path: string, name: string): Buffer | undefined =>
  attempt(() => xattr().getAttributeSync(path, name)) ?? undefined

/** Whether a new file beside `path` would, after `copyAttributes`, be known to have all that `path` has. */
export function canCopyAttributes(path: string): boolean {
  function carriesOver(name: string): boolean {
    const value = valueAt(path, name)
    if (value === undefined) return false
    // A new file takes the label of its folder.
    return isCopied(name) || (name === SELINUX_LABEL && valueAt(dirname(path), name)?.equals(value) === true)
  }
  return namesAt(path)?.every(carriesOver) ?? false
}

/** Reads the access list in base64, to be stored with a path's state. */
export const accessListAt = (path: string): string | undefined =>
  namesAt(path)?.includes(ACCESS_LIST) ? valueAt(path, ACCESS_LIST)?.toString('base64') : undefined

/**
 * For a path that comes back from removal. Returns the mode to give it: the group bits were the list's mask, so where
 * the list cannot be set they would let in the whole group, and only the owner keeps access.
 */
export function restoreAccessList(path: string, list: string | undefined, mode: number): number {
  try {
    if (list !== undefined) xattr().setAttributeSync(path, ACCESS_LIST, Buffer.from(list, 'base64'))
    else if (namesAt(path)?.includes(ACCESS_LIST)) xattr().removeAttributeSync(path, ACCESS_LIST)
    return mode
  } catch {
    return mode & ~GROUP_AND_OTHERS
  }
}

export function copyAttributes(from: string, to: string): void {
  const names = namesAt(from)
  const inherited = namesAt(to)
  if (!names || !inherited) return
  // The folder's default list would let in people whom the original kept out.
  if (inherited.includes(ACCESS_LIST)) xattr().removeAttributeSync(to, ACCESS_LIST)
  // The access list comes last, since it can take away the right to set the others.
  for (const name of names.filter(isCopied).sort((a, b) => Number(a === ACCESS_LIST) - Number(b === ACCESS_LIST))) {
    const value = valueAt(from, name)
    if (value) xattr().setAttributeSync(to, name, value)
  }
}

// Whose a file is, and giving it back to them.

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
