import { createReadStream, readFileSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { nativePath } from '../../base/file-names'

/** Up to this size, reading takes less time than the four trips to the thread pool that would avoid waiting for it. */
const SMALL_BYTES = 256 * 1024

function isSmall(path: string): boolean {
  const stats = statSync(nativePath(path))
  return stats.isFile() && stats.size <= SMALL_BYTES
}

export const readWhole = async (path: string): Promise<Buffer> =>
  isSmall(path) ? readFileSync(nativePath(path)) : readFile(nativePath(path))

/** For a file of any size. */
export const chunksOf = (path: string): Iterable<Buffer> | AsyncIterable<Buffer> =>
  isSmall(path) ? [readFileSync(nativePath(path))] : createReadStream(nativePath(path), { highWaterMark: SMALL_BYTES })
