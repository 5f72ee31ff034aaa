// Works through files and folders that a command has closed to their own owner, and puts their modes back.
import fs, { type Stats } from 'node:fs'
import { dirname } from 'node:path'
import { listFolder, nativePath } from '../../base/file-names'
import { lstatIfPresent } from '../paths'

/** The owner's permission bits. */
export const READ = 0o400
export const WRITE = 0o200
export const SEARCH = 0o100

const PERMISSIONS = 0o7777

export const modeOf = (stats: Stats): number => stats.mode & PERMISSIONS

/** Root needs no permission, Windows has no such bits, and only the owner may change a mode. */
function isClosed(stats: Stats, bits: number): boolean {
  if ((stats.mode & bits) === bits || stats.isSymbolicLink()) return false
  return stats.uid !== 0 && stats.uid === process.geteuid?.()
}

/**
 * Gives the owner `bits` on a path that lacks them and is this user's. Returns the function that puts the mode back,
 * which takes the new path if there was a rename, or undefined if nothing was changed.
 */
export function openPath(path: string, stats: Stats, bits: number): ((now?: string) => void) | undefined {
  if (!isClosed(stats, bits)) return undefined
  fs.chmodSync(nativePath(path), modeOf(stats) | bits)
  return (now = path) => fs.chmodSync(nativePath(now), modeOf(stats))
}

/** One pass over many paths. It remembers which folders exist, so it must not outlast the work that it was made for. */
export interface Access {
  /** Reports the mode that the path had before it was opened, and nothing if a file or a link is on the way. */
  lstat(path: string): Stats | undefined
  list(folder: string): string[]
  /** Lets names be added to the folder and removed from it, if it exists. */
  openForWriting(folder: string): void
  /** Keeps a file readable for as long as `read` takes. */
  reading<T>(path: string, stats: Stats, read: () => Promise<T>): Promise<T>
  /** Gives the folders in `modes` those, and every other opened one its own. Calling it again does nothing. */
  close(modes?: Map<string, number>): void
}

/** Without `opens` no mode is touched, and what is closed fails as the system has it. */
function createAccess({ opens }: { opens: boolean }): Access {
  /** Each folder's stats as they were found, or undefined for a path that is not a folder. */
  const folders = new Map<string, Stats | undefined>()
  /** The modes that opened folders have for now. */
  const opened = new Map<string, number>()

  function openFolder(folder: string, bits: number): boolean {
    if (!folders.has(folder)) {
      const found = lstat(folder)
      folders.set(folder, found?.isDirectory() ? found : undefined)
    }
    const stats = folders.get(folder)
    if (!stats) return false
    const mode = opened.get(folder) ?? modeOf(stats)
    if (opens && isClosed(stats, bits) && (mode & bits) !== bits) {
      fs.chmodSync(nativePath(folder), mode | bits)
      opened.set(folder, mode | bits)
    }
    return true
  }

  function lstat(path: string): Stats | undefined {
    if (opened.has(path)) return folders.get(path)
    const parent = dirname(path)
    return parent === path || openFolder(parent, SEARCH) ? lstatIfPresent(path) : undefined
  }

  function closeFolder(folder: string, wanted: number | undefined): void {
    const stats = lstatIfPresent(folder)
    if (!stats?.isDirectory()) return
    const found = folders.get(folder)
    // A mode that someone else has set meanwhile stays.
    const mode = wanted ?? (found && modeOf(stats) === opened.get(folder) ? modeOf(found) : undefined)
    if (mode !== undefined && mode !== modeOf(stats)) fs.chmodSync(nativePath(folder), mode)
  }

  return {
    lstat,
    list(folder) {
      openFolder(folder, READ)
      return listFolder(folder)
    },
    openForWriting: (folder) => void openFolder(folder, WRITE | SEARCH),
    async reading(path, stats, read) {
      const close = opens && stats.isFile() ? openPath(path, stats, READ) : undefined
      try {
        return await read()
      } finally {
        close?.()
      }
    },
    close(modes = new Map()) {
      const errors: unknown[] = []
      // Closing a folder puts what is in it out of reach, so the innermost come first.
      for (const folder of [...new Set([...opened.keys(), ...modes.keys()])].sort((a, b) => b.length - a.length)) {
        try {
          closeFolder(folder, modes.get(folder))
        } catch (error) {
          errors.push(error)
        }
      }
      opened.clear()
      folders.clear()
      if (errors.length > 0) throw errors[0]
    },
  }
}

export async function withAccess<T>(work: (access: Access) => Promise<T> | T, { opens = true } = {}): Promise<T> {
  const access = createAccess({ opens })
  try {
    return await work(access)
  } finally {
    access.close()
  }
}
