// Notices when the user saves a file that is under review.
import { dirname, resolve } from 'node:path'
import type { FSWatcher } from 'chokidar'

/** Watches are a scarce resource. Files past this many catch up when they are opened, and before anything is written. */
const MAX_FILES = 200
const SETTLE_MS = 60

export function createReviewWatch(onSave: (path: string) => void) {
  let watched = ''
  let watcher: Promise<FSWatcher> | undefined
  const timers = new Map<string, NodeJS.Timeout>()

  // An editor's save is often a truncation and then a write.
  function settle(path: string): void {
    clearTimeout(timers.get(path))
    timers.set(
      path,
      setTimeout(() => (timers.delete(path), onSave(path)), SETTLE_MS),
    )
  }

  return async function watch(given: string[]): Promise<void> {
    const paths = given.slice(0, MAX_FILES)
    if (paths.join('\0') === watched) return
    watched = paths.join('\0')
    const previous = watcher
    // Folders are watched, so that a file may appear or be replaced by a rename.
    const folders = [...new Set(paths.map((path) => dirname(path)))]
    const wanted = new Set([...folders, ...paths])
    watcher =
      paths.length === 0
        ? undefined
        : import('chokidar').then((chokidar) =>
            chokidar
              .watch(folders, { depth: 0, ignored: (path) => !wanted.has(resolve(path)) })
              .on('all', (_event, path) => settle(resolve(path)))
              .on('error', () => {}),
          )
    if (!watcher) for (const timer of timers.values()) clearTimeout(timer)
    await (await previous)?.close()
  }
}
