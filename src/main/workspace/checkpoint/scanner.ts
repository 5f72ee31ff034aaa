// The thread that scans projects. It keeps each one's latest snapshot, in memory and beside the stored bytes.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { workerData } from 'node:worker_threads'
import type { Phrase } from '@shared/i18n'
import { serve } from '../thread'
import { hashOf, openBlobs } from '../write/blobs'
import { problemOf } from './problem'
import { scan, store, type Scan } from './scan'
import { compare, type Difference, type Folder } from './snapshot'
import { SNAPSHOTS, sweep } from './sweep'

const PROGRESS_MS = 150
const SAVE_AFTER_MS = 2000

export interface Listener {
  /** Sent only while a copy is slow enough to be noticed. */
  progress(root: string, done: number, total: number): void
}

const home = workerData as string
const blobs = openBlobs(home)
const latest = new Map<string, Folder>()
const unsaved = new Set<string>()
const watches = new Map<number, { root: string; maxBytes: number; before: Folder }>()
const saving = setTimeout(saveAll, SAVE_AFTER_MS)

const fileOf = (root: string): string => join(blobs.folder, SNAPSHOTS, `${hashOf(Buffer.from(root))}.json`)

function save(root: string): void {
  const [file, temporary] = [fileOf(root), `${fileOf(root)}.${process.pid}.tmp`]
  fs.mkdirSync(dirname(file), { recursive: true })
  fs.writeFileSync(temporary, JSON.stringify(latest.get(root)), { mode: 0o600 })
  fs.renameSync(temporary, file)
}

function saveAll(): void {
  try {
    // One that a sweep has removed meanwhile names bytes that are gone.
    for (const root of unsaved) if (fs.existsSync(fileOf(root))) save(root)
  } catch {
    // The older snapshot stays, and costs the next process only a longer copy.
  }
  unsaved.clear()
}

/** Undefined if there is none, it is damaged, or a sweep has removed it. Touching it marks its files as in use. */
function previousOf(root: string): Folder | undefined {
  try {
    fs.utimesSync(fileOf(root), new Date(), new Date())
    if (!latest.has(root)) latest.set(root, JSON.parse(fs.readFileSync(fileOf(root), 'utf8')) as Folder)
  } catch {
    latest.delete(root)
  }
  return latest.get(root)
}

function complete(root: string, found: Scan): Folder {
  const startedAt = performance.now()
  let toldAt = startedAt
  const snapshot = store(blobs, found, (done) => {
    if (performance.now() - toldAt < PROGRESS_MS) return
    toldAt = performance.now()
    void listener.progress.asEvent(root, done, found.unread.length)
  })
  if (toldAt > startedAt) void listener.progress.asEvent(root, found.unread.length, found.unread.length)
  const known = latest.get(root)
  latest.set(root, snapshot)
  if (!known) save(root)
  else if (known !== snapshot) {
    unsaved.add(root)
    saving.refresh()
  }
  return snapshot
}

/** Gives the reason, for people, if the work fails. */
function orProblem<T>(work: () => T): T | { problem: Phrase } {
  try {
    return work()
  } catch (error) {
    return problemOf(error)
  }
}

const scanner = {
  /** Starts a project's first snapshot, and answers as soon as it knows whether the project can be covered. */
  prepare: (root: string, maxBytes: number): { problem?: Phrase } =>
    orProblem(() => {
      if (previousOf(root)) return {}
      const found = scan({ root, home, maxBytes, keepsCoverage: false })
      setImmediate(() => latest.has(root) || orProblem(() => complete(root, found)))
      return {}
    }),
  begin: (id: number, root: string, maxBytes: number): { problem?: Phrase } =>
    orProblem(() => {
      const before = complete(root, scan({ root, home, maxBytes, previous: previousOf(root), keepsCoverage: false }))
      watches.set(id, { root, maxBytes, before })
      return {}
    }),
  end: (id: number): Difference | { problem: Phrase } =>
    orProblem(() => {
      const watch = watches.get(id)
      if (!watch) throw new Error('its first half was lost')
      watches.delete(id)
      const { root, maxBytes, before } = watch
      return compare(
        root,
        before,
        complete(root, scan({ root, home, maxBytes, previous: before, keepsCoverage: true })),
      )
    }),
  cancel: (id: number): void => void watches.delete(id),
  takeGrowth: (): number => blobs.takeGrowth(),
  saveAll,
  async sweep(limitBytes: number): Promise<number> {
    const db = (await import('../../store/database')).openDatabase(home)
    try {
      saveAll()
      return sweep(db, blobs.folder, limitBytes)
    } finally {
      db.close()
    }
  },
}

export type Scanner = typeof scanner

const listener = serve<Listener>(scanner)
