import { readFileSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'

/** Up to this size, reading takes less time than the four trips to the thread pool that would avoid waiting for it. */
const SMALL_BYTES = 256 * 1024

export async function readWhole(path: string): Promise<Buffer> {
  const stats = statSync(path)
  return stats.isFile() && stats.size <= SMALL_BYTES ? readFileSync(path) : readFile(path)
}
