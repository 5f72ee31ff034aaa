// Reads the files that a command's row names without a hash. That waits until an undo needs them, since they may be huge.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'
import { isKept, isUnread, unreadMark } from '../checkpoint/store-layout'
import { lstatIfReachable } from '../../workspace/paths'
import { hashFile, type Blobs, type Content } from '../../workspace/write/blobs'
import type { OnProgress } from '../../workspace/write/progress'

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
 * Gives those states their hashes, in place. One that cannot be read keeps its mark, which matches no content: a kept
 * file is then reported as lost, and a large one that has changed since as a conflict.
 */
export async function readContents(blobs: Blobs, steps: Change[], onProgress?: OnProgress): Promise<void> {
  const withContent = (state: PathState, content?: Content): PathState => ({ ...state, ...content })
  const kept = steps.filter(({ before }) => isKept(before))
  for (const [done, step] of kept.entries()) {
    await onProgress?.(done, kept.length)
    const file = join(blobs.folder, isKept(step.before) ? step.before.hash : '')
    if (fs.existsSync(file)) step.before = withContent(step.before, await storeKept(blobs, file))
  }
  for (const [index, step] of steps.entries()) {
    const { path, after } = step
    if (!isUnread(after)) continue
    const next = steps.slice(index + 1).find((other) => other.path === path)?.before
    const stats = lstatIfReachable(path)
    if (next?.kind === 'file' && next.size === after.size) step.after = next
    else if (stats && unreadMark(stats) === after.hash) step.after = withContent(after, await blobs.putFile(path))
  }
}
