// eslint-disable-next-line outrigger/boundaries -- only claim files in the folder that `programs.folder` gave, none of the user
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code

function isAbandoned(claim: string): boolean {
  try {
    return !process.kill(Number(readFileSync(claim, 'utf8')), 0)
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}

/** A profile serves one browser at a time, so each Outrigger process takes the first that is free. */
export function claimProfile(folder: string): { path: string; release: () => void } {
  for (let number = 1; ; number++) {
    const path = join(folder, `profile-${number}`)
    const claim = `${path}.pid`
    const release = (): void => rmSync(claim, { force: true })
    if (isAbandoned(claim)) release()
    try {
      writeFileSync(claim, String(process.pid), { flag: 'wx' })
      return { path, release }
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error
    }
  }
}
