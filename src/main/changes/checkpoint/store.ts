// What the blob store holds beside hashed content: snapshots and unread files. Also the sweep that limits its size.
import fs, { readdirSync, readFileSync, rmSync, statSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import type { PathState } from '@shared/views'
import { attempt } from '@shared/errors'
import type { Change } from '../../api/files'
import { BASE_FILE, DRAFTS } from '../../workspace/draft-places'
import { lstatIfReachable } from '../../workspace/paths'
import { hashFile, hashOf, type Blobs, type Content } from '../../workspace/write/blobs'
import type { OnProgress } from '../../workspace/write/progress'
import type { Database } from '../../store/database'

/** Each project's latest snapshot, and what was known before each command that is being watched. */
export const SNAPSHOTS = 'snapshots'
/** Rises when a saved snapshot means something else. An older one is not read, which costs only a longer first scan. */
const SNAPSHOT_FORMAT = 3
/** The counter that holds a running sum of the store's size. */
export const STORED_BYTES = 'stored_bytes'

export const snapshotFile = (store: string, root: string): string =>
  join(store, SNAPSHOTS, `${hashOf(Buffer.from(root))}-${SNAPSHOT_FORMAT}.json`)

/** The folder for removed files that no snapshot held. Each command has a subfolder. */
export const KEPT = 'kept'

type FileState = Extract<PathState, { kind: 'file' }>
type UnreadContent = Pick<FileState, 'hash' | 'size' | 'unread'>

const fingerprintOf = ({ ino, size, mtimeMs }: Stats): string => `${ino}-${size}-${mtimeMs}`

/** Describes a removed file that was kept, unread, at the path `keptAt` inside the store. */
export const keptContent = (keptAt: string, size: number): UnreadContent => ({ hash: keptAt, size, unread: { keptAt } })

/** Describes a file that is too large to read after a command. Undo reads it later, if it is still the same. */
export function unreadContent(stats: Stats): UnreadContent {
  const stamp = fingerprintOf(stats)
  return { hash: stamp, size: stats.size, unread: { stamp } }
}

export const isKept = (state: PathState): state is FileState & { unread: { keptAt: string } } =>
  state.kind === 'file' && state.unread !== undefined && 'keptAt' in state.unread

export const isUnread = (state: PathState): state is FileState & { unread: { stamp: string } } =>
  state.kind === 'file' && state.unread !== undefined && 'stamp' in state.unread

// The files that a command left unread may be huge, so they are read only once an undo needs them.

/** A file that has no other name joins the store by a link, so that restoring it needs its space only once more. */
async function storeKept(blobs: Blobs, file: string): Promise<Content> {
  if (fs.statSync(file).nlink === 1 && attempt(() => (fs.chmodSync(file, 0o600), true))) {
    const content = await hashFile(file)
    const place = blobs.pathOf(content.hash)
    fs.mkdirSync(dirname(place), { recursive: true })
    if (attempt(() => (fs.linkSync(file, place), true))) return content
  }
  return blobs.putFile(file)
}

/**
 * Gives unread states their hashes, in place. One that cannot be read keeps its stand-in, which matches nothing: a kept
 * file is then reported as lost, and a large one that has changed since as a conflict.
 */
export async function readContents(blobs: Blobs, steps: Change[], onProgress?: OnProgress): Promise<void> {
  const withContent = (state: FileState, content: Content): FileState => ({ ...state, ...content, unread: undefined })
  const kept = steps.filter(({ before }) => isKept(before))
  for (const [done, step] of kept.entries()) {
    await onProgress?.(done, kept.length)
    if (!isKept(step.before)) continue
    const file = join(blobs.folder, step.before.unread.keptAt)
    if (fs.existsSync(file)) step.before = withContent(step.before, await storeKept(blobs, file))
  }
  for (const [index, step] of steps.entries()) {
    const { path, after } = step
    if (!isUnread(after)) continue
    const next = steps.slice(index + 1).find((other) => other.path === path)?.before
    const stats = lstatIfReachable(path)
    if (next?.kind === 'file' && next.size === after.size) step.after = next
    else if (stats && fingerprintOf(stats) === after.unread.stamp)
      step.after = withContent(after, await blobs.putFile(path))
  }
}

// Keeps the store within its limit: whatever was last needed longest ago goes first.

/** Room to spare, so that the next turn does not sweep again. */
const TARGET_SHARE = 0.9

const hashesIn = (text: string): string[] => text.match(/\b[\da-f]{64}\b/g) ?? []

/** Lists what a sweep may remove. Kept files, and hard links to them, are left out because they expire by age. */
function listStore(folder: string) {
  const groups = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name !== KEPT,
  )
  return ['', ...groups.map(({ name }) => name)].flatMap((group) =>
    readdirSync(join(folder, group)).flatMap((name) => {
      const path = join(folder, group, name)
      const isSnapshot = group === SNAPSHOTS
      const stats = statSync(path, { throwIfNoEntry: false })
      if (!stats?.isFile() || (stats.nlink > 1 && !isSnapshot)) return []
      return { path, hash: group + name, isSnapshot, size: stats.size, usedAt: stats.mtimeMs }
    }),
  )
}

/** What drafts started from. Without it their work could not be merged, so it neither goes nor counts against the limit. */
function hashesOfDrafts(db: Database, home: string): Set<string> {
  const ids = db.sql<string>('SELECT id FROM drafts').pluck().all()
  const bases = ids.map((id) => attempt(() => readFileSync(join(home, DRAFTS, id, BASE_FILE), 'utf8')) ?? '')
  return new Set([...bases, ...db.sql<string>('SELECT states FROM draft_syncs').pluck().all()].flatMap(hashesIn))
}

/** Returns the size that is left. The latest turn that changed files, and open reviews, stay whatever the limit. */
export function sweep(db: Database, folder: string, limitBytes: number): number {
  const all = listStore(folder)
  const isMakingDraft = db.sql('SELECT 1 FROM drafts WHERE owner IS NOT NULL').get() !== undefined
  const ofDrafts = hashesOfDrafts(db, dirname(folder))
  const files = all.filter(({ hash }) => !ofDrafts.has(hash))
  let total = files.reduce((sum, { size }) => sum + size, 0)
  // A command, a commit or a draft's making needs bytes that nothing names yet.
  if (total <= limitBytes || isMakingDraft || db.sql('SELECT 1 FROM journal WHERE owner IS NOT NULL').get())
    return total

  const byHash = new Map(files.map((file) => [file.hash, file]))
  function use(text: string, at: number): void {
    for (const file of hashesIn(text).map((hash) => byHash.get(hash))) if (file) file.usedAt = Math.max(file.usedAt, at)
  }
  for (const { path, isSnapshot, usedAt } of files) if (isSnapshot) use(readFileSync(path, 'utf8'), usedAt)
  const uses = db.sql<{ text: string; at: number }>(
    'SELECT steps AS text, created_at AS at FROM journal UNION ALL SELECT body, 9e99 FROM reviews',
  )
  for (const { text, at } of uses.iterate()) use(text, at)
  const latest = db.sql<{ at: number | null }>(
    `SELECT min(created_at) AS at FROM journal
     WHERE turn_id = (SELECT turn_id FROM journal WHERE steps != '[]' ORDER BY id DESC LIMIT 1)`,
  )
  const keptSince = latest.get()?.at ?? Date.now()

  // A snapshot goes before the first of its files, since a scan trusts that all of them are there.
  files.sort((a, b) => a.usedAt - b.usedAt || Number(b.isSnapshot) - Number(a.isSnapshot))
  for (const { path, size, usedAt } of files) {
    if (total <= limitBytes * TARGET_SHARE || usedAt >= keptSince) break
    rmSync(path, { force: true })
    total -= size
  }
  return total
}
