import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { attempt, codeOf, isDiskFull, messageOf, UserError } from '@shared/errors'
import { migrations } from './migrations'

const BUSY_TIMEOUT_MS = 10_000
/** Writers are locked out while a checkpoint waits for readers. */
const CHECKPOINT_WAIT_MS = 50
const RETRY_MS = 1000
const WAL_LIMIT_BYTES = 16 * 1024 * 1024

const COPY = { pagesAStep: 1000, mostRestarts: 5 }

export const databaseFile = (home: string): string => join(home, 'outrigger.db')
/** While this file exists, the next start checks the whole database. */
export const suspicionFile = (home: string): string => `${databaseFile(home)}-suspect`

/** SQLite would make the file readable by all. It gives the log the mode of the database. Fails if the file exists. */
export const createPrivateFile = (file: string): void => writeFileSync(file, '', { flag: 'wx', mode: 0o600 })

export class DamagedDatabase extends UserError {}

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')

/** A quota, a size limit or a drive that is away all show as an I/O error. */
const isTransient = (error: unknown): boolean => /^SQLITE_(FULL|BUSY|IOERR|CANTOPEN|NOMEM)/.test(codeOf(error) ?? '')

export interface Database {
  /** Gives a statement, which is prepared only once. `Row` is not checked against what the query selects. */
  sql<Row = unknown>(source: string): Sqlite.Statement<unknown[], Row>
  /** A short, immediate transaction. It survives a crash, and if `durable` also a power cut. */
  write<T>(work: () => T, options?: { durable?: boolean }): T
  /**
   * A write that gives up a claim. Nobody cleans up after a living process, so if the disk refuses it, it stays pending,
   * and is tried again every second and before each `write`.
   */
  release(work: () => void): void
  dataVersion(): number
  /** Copies it a few megabytes at a time, with the main thread free in between. */
  copyTo(file: string): Promise<void>
  /** Moves the write-ahead log into the file and truncates it. False if another connection still reads from it. */
  emptyLog(): boolean
  close(): void
}

function migrate(connection: Sqlite.Database, file: string): void {
  const version = (): number => connection.pragma('user_version', { simple: true }) as number
  if (version() > migrations.length) throw new UserError('error.databaseNewer', { file })
  useWal(connection)
  if (version() === migrations.length) return
  connection
    .transaction(() => {
      for (const migration of migrations.slice(version())) connection.exec(migration)
      connection.pragma(`user_version = ${migrations.length}`)
    })
    .immediate()
}

/** SQLite does not wait for its busy timeout when two first starts switch the journal mode at once. */
function useWal(connection: Sqlite.Database, deadline = Date.now() + BUSY_TIMEOUT_MS): void {
  for (;;) {
    try {
      connection.pragma('journal_mode = WAL')
      return
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error
    }
  }
}

function connect(file: string): Sqlite.Database {
  let connection: Sqlite.Database | undefined
  try {
    attempt(() => createPrivateFile(file))
    connection = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS })
    connection.pragma('secure_delete = ON')
    migrate(connection, file)
    connection.pragma('synchronous = NORMAL')
    connection.pragma(`journal_size_limit = ${WAL_LIMIT_BYTES}`)
    return connection
  } catch (error) {
    connection?.close()
    if (error instanceof UserError || isDamage(error) || isDiskFull(error)) throw error
    throw new UserError('error.database', { file, cause: messageOf(error) })
  }
}

export function openDatabase(home: string): Database {
  const file = databaseFile(home)
  /** Damage can lie on any page, so any statement may be the one that meets it. */
  const detectingDamage =
    <Args extends unknown[], Result>(work: (...args: Args) => Result) =>
    (...args: Args): Result => {
      try {
        return work(...args)
      } catch (error) {
        if (!isDamage(error)) throw error
        writeFileSync(suspicionFile(home), '')
        throw new DamagedDatabase('error.databaseDamaged', { file })
      }
    }
  const connection = detectingDamage(connect)(file)
  const prepare = detectingDamage((source: string) => {
    const statement = connection.prepare(source)
    return Object.assign(statement, {
      run: detectingDamage(statement.run.bind(statement)),
      get: detectingDamage(statement.get.bind(statement)),
      all: detectingDamage(statement.all.bind(statement)),
    })
  })
  const statements = new Map<string, Sqlite.Statement>()
  const transaction = connection.transaction((work: () => unknown) => work())
  const pendingReleases: (() => void)[] = []
  let retry: NodeJS.Timeout | undefined

  function retryReleases(): void {
    for (let work; !connection.inTransaction && (work = pendingReleases.shift());) {
      try {
        transaction.immediate(work)
      } catch (error) {
        if (!isTransient(error)) throw error
        pendingReleases.unshift(work)
        clearTimeout(retry)
        retry = setTimeout(() => attempt(retryReleases), RETRY_MS).unref()
        throw error
      }
    }
  }

  return {
    sql<Row>(source: string) {
      if (!statements.has(source)) statements.set(source, prepare(source))
      return statements.get(source) as Sqlite.Statement<unknown[], Row>
    },
    write<T>(work: () => T, { durable = false } = {}) {
      retryReleases()
      if (durable) connection.pragma('synchronous = FULL')
      try {
        return transaction.immediate(work) as T
      } finally {
        if (durable) connection.pragma('synchronous = NORMAL')
      }
    },
    release(work) {
      pendingReleases.push(work)
      attempt(retryReleases)
    },
    dataVersion: () => connection.pragma('data_version', { simple: true }) as number,
    async copyTo(target) {
      let before = Infinity
      let restarts = 0
      await connection.backup(target, {
        progress({ remainingPages }) {
          // Another process's write starts the copy over. With a busy one, only a single step ever gets through.
          if (remainingPages >= before) restarts++
          before = remainingPages
          return restarts > COPY.mostRestarts ? remainingPages : COPY.pagesAStep
        },
      })
    },
    emptyLog() {
      connection.pragma('wal_checkpoint(PASSIVE)')
      connection.pragma(`busy_timeout = ${CHECKPOINT_WAIT_MS}`)
      try {
        return connection.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0
      } finally {
        connection.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`)
      }
    },
    close() {
      attempt(retryReleases)
      clearTimeout(retry)
      connection.close()
    },
  }
}

/** Returns the new value. A counter starts at 0. */
export function addToCounter(db: Database, name: string, amount: number): number {
  const add = db.sql<number>(
    'INSERT INTO counters VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value RETURNING value',
  )
  return db.write(() => add.pluck().get(name, amount) ?? amount)
}

export function setCounter(db: Database, name: string, value: number): void {
  db.sql('INSERT OR REPLACE INTO counters VALUES (?, ?)').run(name, value)
}
