// A file's owner and extended attributes. Linux keeps a file's access list among those attributes.
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import fs, { type Stats } from 'node:fs'
import type * as Xattr from '@napi-rs/xattr'
import { attempt, codeOf } from '@shared/errors'
import type { Attributes, FileOwner, PathState } from '@shared/views'
import { nativePath } from '../../base/file-names'
import type { Step } from './journal'

const ACCESS_LIST = 'system.posix_acl_access'
const DEFAULT_LIST = 'system.posix_acl_default'
const SELINUX_LABEL = 'security.selinux'
const GROUP_AND_OTHERS = 0o077
const SET_BY_MACOS = ['com.apple.provenance', 'com.apple.macl', 'com.apple.rootless']

let library: typeof Xattr | undefined
const xattr = (): typeof Xattr => (library ??= createRequire(import.meta.url)('@napi-rs/xattr') as typeof Xattr)

const isList = (name: string): boolean => name === ACCESS_LIST || name === DEFAULT_LIST

/** Any owner may set these. Others need privileges, or belong to one kind of file system. */
export const isKeptAttribute = (name: string, platform = process.platform): boolean =>
  platform === 'darwin' ? !SET_BY_MACOS.includes(name) : isList(name) || name.startsWith('user.')

/** Returns undefined where attributes cannot be listed. */
function namesAt(path: string): string[] | undefined {
  if (process.platform === 'win32' || !path.isWellFormed()) return undefined
  return attempt(() => xattr().listAttributesSync(path))
}

const valueAt = (path: string, name: string): Buffer | undefined =>
  attempt(() => xattr().getAttributeSync(path, name)) ?? undefined

/** Whether a new file beside `path` would, after `giveAttributes`, be known to have all that `path` has. */
export function canCopyAttributes(path: string): boolean {
  function carriesOver(name: string): boolean {
    const value = valueAt(path, name)
    if (value === undefined) return false
    // A new file takes the label of its folder.
    return isKeptAttribute(name) || (name === SELINUX_LABEL && valueAt(dirname(path), name)?.equals(value) === true)
  }
  // Node has no call for the access lists of macOS and Windows.
  return process.platform === 'linux' && (namesAt(path)?.every(carriesOver) ?? false)
}

/** Reads the attributes to be stored with a path's state. Undefined if there are none. */
export function attributesAt(path: string, maxBytesEach = Infinity): Attributes | undefined {
  const entries = (namesAt(path) ?? []).flatMap((name) => {
    const value = isKeptAttribute(name) ? valueAt(path, name) : undefined
    return value && value.length <= maxBytesEach ? [[name, value.toString('base64')] as const] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

export const attributesOf = (state: PathState): Attributes => ('attributes' in state && state.attributes) || {}

/**
 * The attributes that going from `before` to `after` sets, less those that have changed again in `current`. None is
 * ever removed, since a state without attributes may be one whose attributes were not read.
 */
export function attributesToSet(before: PathState, after: PathState, current = before): Attributes | undefined {
  const old = attributesOf(before)
  const now = attributesOf(current)
  const set = Object.entries(attributesOf(after)).filter(
    ([name, value]) => value !== old[name] && now[name] === old[name],
  )
  return set.length > 0 ? Object.fromEntries(set) : undefined
}

/**
 * Sets `wanted`, and removes any other access list: one from the folder would let in people whom the original kept out.
 * Returns the mode to give the path. Its group bits were the list's mask, so where `mayFail` passes over the list they
 * would let in the whole group, and only the owner keeps access.
 */
export function giveAttributes(
  path: string,
  wanted: Attributes,
  mode: number,
  { mayFail }: { mayFail: boolean },
): number {
  const present = attributesAt(path) ?? {}
  const names = new Set([...Object.keys(wanted), ...Object.keys(present).filter(isList)])
  let safeMode = mode
  // The access list comes last, since it can take away the right to set the others.
  for (const name of [...names].sort((a, b) => Number(a === ACCESS_LIST) - Number(b === ACCESS_LIST))) {
    const value = wanted[name]
    try {
      if (value === undefined) xattr().removeAttributeSync(path, name)
      else if (value !== present[name]) xattr().setAttributeSync(path, name, Buffer.from(value, 'base64'))
    } catch (error) {
      if (!mayFail) throw error
      if (name === ACCESS_LIST) safeMode &= ~GROUP_AND_OTHERS
    }
  }
  return safeMode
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
