// What the store holds beside content under its hash, and how the journal refers to files that nobody has read yet.
import type { Stats } from 'node:fs'
import type { PathState } from '@shared/views'

/** Each project's latest snapshot, and what was known before each command that is being watched. */
export const SNAPSHOTS = 'snapshots'
/** What commands removed that no snapshot held, in a folder for each command. */
export const KEPT = 'kept'

type Marked<Prefix extends string> = Extract<PathState, { kind: 'file' }> & { hash: `${Prefix}/${string}` }

/** In place of its hash, such a file has its path in the store: `kept/12/0`. */
export const isKept = (state: PathState): state is Marked<typeof KEPT> =>
  state.kind === 'file' && state.hash.startsWith(`${KEPT}/`)

/** In place of the hash of a file that is too large to read after a command. Undo reads it, if it is still the same. */
export const unreadMark = ({ ino, size, mtimeMs }: Stats): string => `unread/${ino}-${size}-${mtimeMs}`

export const isUnread = (state: PathState): state is Marked<'unread'> =>
  state.kind === 'file' && state.hash.startsWith('unread/')
