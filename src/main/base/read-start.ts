import { closeSync, openSync, readSync } from 'node:fs'

/** Reads at most the first `bytes` of a file. Opening a pipe would block, so the caller checks that it is none. */
export function readStart(path: string, bytes: number): Buffer {
  const file = openSync(path, 'r')
  try {
    const start = Buffer.allocUnsafe(bytes)
    return start.subarray(0, readSync(file, start))
  } finally {
    closeSync(file)
  }
}
