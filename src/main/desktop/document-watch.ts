// Notices when one of the workflow's documents changes on disk.
import { relative } from 'node:path'

/** The documents and the folders that lead to them, none of which need exist yet. */
const watched = /^(\.outrigger([\\/](progress\.md|(designs|plans|reviews)([\\/].*)?))?)?$/

/** Returns the function that stops. */
export function watchDocuments(root: string, onChange: () => void): () => Promise<void> {
  const watcher = import('chokidar').then((chokidar) =>
    chokidar
      .watch(root, { depth: 2, ignoreInitial: true, ignored: (path) => !watched.test(relative(root, path)) })
      .on('all', onChange)
      .on('error', () => {}),
  )
  return async () => (await watcher).close()
}
