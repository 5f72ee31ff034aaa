// A file's extended attributes. Linux keeps its access list among them.
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import type * as Xattr from '@napi-rs/xattr'
import { attempt } from '@shared/errors'

const ACCESS_LIST = 'system.posix_acl_access'
const SELINUX_LABEL = 'security.selinux'
const GROUP_AND_OTHERS = 0o077

let library: typeof Xattr | undefined
const xattr = (): typeof Xattr => (library ??= createRequire(import.meta.url)('@napi-rs/xattr') as typeof Xattr)

/** Any owner may set these. Others need privileges, or belong to one kind of file system. */
const isCopied = (name: string): boolean => name === ACCESS_LIST || name.startsWith('user.')

/** Undefined where they cannot be listed. The access lists of macOS and Windows are no attributes, and Node has no call for them. */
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

/** In base64, to be stored with a path's state. */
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
