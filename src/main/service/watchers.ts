// Notices what changes behind the window's back: settings, workflow documents, reviewed files, the branch and the database.
import { dirname, relative, resolve } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { attempt } from '@shared/errors'
import type { Overview } from '@shared/ipc'
import type { Core } from '../app/core'
import { checkoutOf } from '../changes/checkpoint/repository'
import { watchSettings } from '../settings/watch'

type Stop = () => Promise<unknown>

/** The documents and the folders that lead to them, none of which need exist yet. */
const DOCUMENT_PATHS = /^(\.outrigger([\\/](progress\.md|(designs|plans|reviews)([\\/].*)?))?)?$/

function watchDocuments(root: string, onChange: () => void): Stop {
  const watcher = import('chokidar').then((chokidar) =>
    chokidar
      .watch(root, { depth: 2, ignoreInitial: true, ignored: (path) => !DOCUMENT_PATHS.test(relative(root, path)) })
      .on('all', onChange)
      .on('error', () => {}),
  )
  return async () => (await watcher).close()
}

/** Watches the settings files and the workflow documents of one project at a time. */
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

/** Watches are a scarce resource. Files past this many catch up when they are opened, and before anything is written. */
const MAX_FILES = 200
const SETTLE_MS = 60

/** Notices when the user saves a file that is under review. */
export function createReviewWatch(onSave: (path: string) => void) {
  let watched = ''
  let watcher: Promise<FSWatcher> | undefined
  const timers = new Map<string, NodeJS.Timeout>()

  // An editor's save is often a truncation and then a write.
  function settle(path: string): void {
    clearTimeout(timers.get(path))
    const timer = setTimeout(() => {
      timers.delete(path)
      onSave(path)
    }, SETTLE_MS)
    timers.set(path, timer)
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

const POLL_MS = 1000

/** Notices what other processes do in the database. `shown` gives what the window lists. Returns the way to stop. */
export function watchStore(core: Core, shown: () => Overview['conversations'], onChange: () => void): () => void {
  let known = core.dataVersion()
  const poll = setInterval(() => {
    const version = core.dataVersion()
    // A process that is killed writes nothing to say so.
    const hasEnded = shown().some(({ id, runsElsewhere }) => runsElsewhere && !core.conversation(id)?.running)
    if (version === known && !hasEnded) return
    known = version
    onChange()
  }, POLL_MS)
  return () => clearInterval(poll)
}

/** Notices a checkout made elsewhere. Asking also notices a repository that did not exist before. Returns the way to stop. */
export function watchCheckout(shown: () => Overview | undefined, onChange: () => void): () => void {
  const poll = setInterval(() => {
    const { project, branch } = shown() ?? {}
    if (project && attempt(() => checkoutOf(project.root)) !== branch) onChange()
  }, POLL_MS)
  return () => clearInterval(poll)
}
