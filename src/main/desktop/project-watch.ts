// Notices when the settings, or one of the open project's workflow documents, change on disk.
import { relative } from 'node:path'
import { watchSettings } from '../settings/watch'

type Stop = () => Promise<unknown>

/** The documents and the folders that lead to them, none of which need exist yet. */
const watched = /^(\.outrigger([\\/](progress\.md|(designs|plans|reviews)([\\/].*)?))?)?$/

function watchDocuments(root: string, onChange: () => void): Stop {
  const watcher = import('chokidar').then((chokidar) =>
    chokidar
      .watch(root, { depth: 2, ignoreInitial: true, ignored: (path) => !watched.test(relative(root, path)) })
      .on('all', onChange)
      .on('error', () => {}),
  )
  return async () => (await watcher).close()
}

export function createProjectWatch(on: { settings: () => void; documents: () => void }) {
  let current: { root?: string; stops: Stop[] } | undefined
  const close: Stop = () => Promise.all(current?.stops.map((stop) => stop()) ?? [])
  return {
    close,
    follow(settingsFile: string, root?: string): void {
      if (current && current.root === root) return
      void close()
      const documents = root ? [watchDocuments(root, on.documents)] : []
      current = { root, stops: [watchSettings(settingsFile, root, on.settings), ...documents] }
    },
  }
}
