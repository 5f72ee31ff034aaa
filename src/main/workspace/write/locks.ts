// Path locks that hold across processes. A request names all its paths at once and waits only for earlier requests,
// so commits queue in order and cannot deadlock.
import { setTimeout as sleep } from 'node:timers/promises'
import { ToolError } from '../../api/tool'
import type { Database } from '../../store/database'
import { isAlive, self, type Owner } from '../../base/process-identity'
import { upwards } from '../paths'

const TIMEOUT_MS = 5000
const POLL_MS = 10

interface Request {
  id: number
  owner: Owner
  holder: string
  paths: string
}

export interface LockOptions {
  /** Who to name to whoever waits for these paths. */
  holder: string
  signal?: AbortSignal
  timeoutMs?: number
}

/** A folder's lock covers what is under it. */
export function overlapWith(paths: string[]): (other: string) => boolean {
  const own = new Set(paths)
  const ownAndAbove = new Set(paths.flatMap(upwards))
  return (other) => ownAndAbove.has(other) || upwards(other).some((folder) => own.has(folder))
}

export async function withLocks<T>(
  db: Database,
  paths: string[],
  { holder, signal, timeoutMs = TIMEOUT_MS }: LockOptions,
  work: () => Promise<T>,
): Promise<T> {
  const insert = db.sql('INSERT INTO locks (owner, holder, paths) VALUES (?, ?, ?)')
  const release = db.sql('DELETE FROM locks WHERE id = ?')
  const id = db.write(() => insert.run(self, holder, JSON.stringify(paths)).lastInsertRowid)
  try {
    const deadline = Date.now() + timeoutMs
    const overlaps = overlapWith(paths)
    for (const earlier of db.sql<Request>('SELECT * FROM locks WHERE id < ? ORDER BY id').all(id)) {
      const contested = (JSON.parse(earlier.paths) as string[]).find(overlaps)
      while (contested !== undefined && db.sql('SELECT 1 FROM locks WHERE id = ?').get(earlier.id)) {
        if (!isAlive(earlier.owner)) release.run(earlier.id)
        else if (Date.now() < deadline) await sleep(POLL_MS, undefined, { signal })
        else throw new LockTimeout(contested, earlier.holder)
      }
    }
    return await work()
  } finally {
    db.release(() => release.run(id))
  }
}

export class LockTimeout extends ToolError {
  constructor(path: string, holder: string) {
    super(`${path} is being changed by ${holder}`, {
      advice: 'Nothing was written. Do other work first, then try this again.',
    })
  }
}
