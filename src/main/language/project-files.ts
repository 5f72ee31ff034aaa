// Follows a project's files for all of its servers and look-ups, so that none of them searches the project again.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yieldTurn } from 'node:timers/promises'
import { attempt } from '@shared/errors'
import { followFolder } from '../workspace/follow'
import { LIBRARY_FOLDERS } from './disk'
import { mayHold, signatureOf, trigramsOf } from './signature'

/** Larger files are left to ripgrep, which reads them faster than they are indexed. */
const MAX_INDEXED_BYTES = 512 * 1024
const SLICE_MS = 10

type Listener = (path: string, change: 'created' | 'changed' | 'deleted') => void

export interface ProjectFiles {
  /** Tells the listeners of every change that was made before this call. Includes the files that git ignores, since generated code is imported too. */
  update(): Promise<void>
  /** Every file, as of the last update. */
  paths(): string[]
  /** Gives the function that ends the listening. */
  listen(listener: Listener): () => void
  /** The sources that may hold one of `words`, in any letter case. Undefined if there are over `limit`. */
  candidates(words: string[], isSource: (path: string) => boolean, limit: number): Promise<string[] | undefined>
  close(): Promise<void>
}

function readSignature(path: string): string | undefined {
  const stats = statSync(path)
  return stats.isFile() && stats.size <= MAX_INDEXED_BYTES ? signatureOf(readFileSync(path)) : undefined
}

export function followProject(root: string, watchFrom?: number): ProjectFiles {
  const listeners = new Set<Listener>()
  const signatures = new Map<string, string>()
  /** Every other file: unread since it changed, or with no signature to be had. */
  const others = new Map<string, 'unread' | 'unfit'>()
  let isIndexing = false
  let isClosed = false

  const follower = followFolder(root, {
    skippedNames: LIBRARY_FOLDERS,
    skippedPaths: [join(root, 'target')],
    watchFrom,
    onChange(path, kind) {
      const wasFile = signatures.delete(path) || others.delete(path)
      if (kind === 'file') others.set(path, 'unread')
      else if (!wasFile) return
      for (const listener of listeners) listener(path, kind !== 'file' ? 'deleted' : wasFile ? 'changed' : 'created')
    },
  })

  /** Runs beside the look-ups, which search a file themselves until it is indexed. */
  async function index(paths: string[]): Promise<void> {
    let sliceStart = -Infinity
    for (const path of paths) {
      if (performance.now() - sliceStart > SLICE_MS) {
        await yieldTurn()
        sliceStart = performance.now()
      }
      if (isClosed) return
      if (others.get(path) !== 'unread') continue
      const signature = attempt(() => readSignature(path))
      if (signature === undefined) others.set(path, 'unfit')
      else {
        others.delete(path)
        signatures.set(path, signature)
      }
    }
  }

  return {
    update: () => follower.update(),
    paths: () => [...signatures.keys(), ...others.keys()],
    listen(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    async candidates(words, isSource, limit) {
      await follower.update()
      const found = others.keys().filter(isSource).toArray()
      if (!isIndexing) {
        isIndexing = true
        void index([...found]).finally(() => (isIndexing = false))
      }
      const wanted = words.map(trigramsOf)
      for (const [path, signature] of signatures) {
        if (found.length > limit) break
        if (wanted.some((trigrams) => mayHold(signature, trigrams))) found.push(path)
      }
      return found.length > limit ? undefined : found
    },
    close() {
      isClosed = true
      return follower.release()
    },
  }
}
