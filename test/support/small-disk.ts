import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** Mounts an empty disk on `folder`, or skips the test. */
export function smallDisk(folder, size, skip) {
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', folder]).status !== 0,
    'needs the right to mount',
  )
  // Lazily, since the world closes its files only after this.
  onTestFinished(() => void spawnSync('umount', ['--lazy', folder]))
  const filler = join(folder, 'filler')
  return {
    fill(bytesLeft = 0) {
      const { bavail, bsize } = fs.statfsSync(folder)
      fs.appendFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - bytesLeft)))
    },
    free: () => fs.rmSync(filler, { force: true }),
  }
}
