import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test, vi } from 'vitest'
import { openCore } from '../src/main/app'
import { createHistory } from '../src/main/conversation/history'
import { keepUnsent, readUnsent } from '../src/main/service/composer'
import { listBackups, replaceBackups } from '../src/main/store/backups'
import { databaseFile, openDatabase } from '../src/main/store/database'
import { call, createWorld, shell } from './support/world'

// The index shares the start of a term with the one before it, so only the end is searched for.
const MARKER = 'qzxjkvwombat'
const pathsIn = (home) => fs.readdirSync(home, { recursive: true }).map((name) => join(home, name))
const erased = (home) => vi.waitFor(() => expect(holders(home)).toEqual([]), { timeout: 20_000, interval: 100 })
const closed = (world) => world.core().then((core) => core.close())

/** Another process reads the files, since closing one here would drop this process's locks on the database. */
const holders = (home) =>
  spawnSync('grep', ['-rla', MARKER.slice(3), home], { encoding: 'utf8' })
    .stdout.split('\n')
    .filter(Boolean)

async function markedWorld() {
  const world = await createWorld()
  const { conversation } = await world.turn(
    [
      shell(`yes ${MARKER} | head -5000; touch made`),
      call('subagent', { task: `Look for ${MARKER}` }),
      { text: `Found ${MARKER}` },
      { text: `Done with ${MARKER}` },
    ],
    { text: `Remember ${MARKER}` },
  )
  await world.turn([{ text: 'An otter.' }], { text: 'Another topic' })
  const core = await world.core()
  expect((await core.search({ text: MARKER, kind: 'conversations', limit: 20 })).messages).not.toEqual([])
  keepUnsent(core, { key: conversation.id, part: 'text', value: MARKER })
  for (const place of ['backups', 'output', 'unsent', 'outrigger.db'])
    expect(holders(world.home).join()).toContain(place)
  return { world, core, id: conversation.id }
}

test('a deleted conversation leaves no byte in the home, and the others stay', async () => {
  const { world, core, id } = await markedWorld()
  core.history.delete(id)
  keepUnsent(core, { key: id, part: 'text', value: MARKER })
  await erased(world.home)
  expect(readUnsent(world.home)).toEqual([])
  expect((await core.search({ text: 'otter', kind: 'conversations', limit: 20 })).messages).toHaveLength(1)
  await closed(world)
  fs.truncateSync(databaseFile(world.home), 0)
  const restored = await openCore(world.home)
  expect(restored.conversations(restored.openProject(world.root).id)).toMatchObject([{ title: 'Another topic' }])
  await restored.close()
})

test('an erasure that a crash cut short is finished by the next start', async () => {
  const { world, id } = await markedWorld()
  const db = openDatabase(world.home)
  createHistory({ db, home: world.home }).delete(id)
  db.close()
  expect(holders(world.home)).not.toEqual([])
  expect((await world.cli(['run', 'Hello'])).code).toBe(0)
  expect(holders(world.home)).toEqual([])
})

test('an erasure waits out a reader that holds on to the log', async () => {
  const { world, core, id } = await markedWorld()
  const reader = new Sqlite(databaseFile(world.home))
  reader.exec('BEGIN; SELECT * FROM entries')
  core.history.delete(id)
  await vi.waitUntil(() => !holders(world.home).join().includes('backups'), { timeout: 20_000 })
  expect(holders(world.home)).not.toEqual([])
  reader.close()
  await erased(world.home)
})

test('a large database is zeroed at once, and rewritten at the end', async () => {
  const { world, core, id } = await markedWorld()
  const other = new Sqlite(databaseFile(world.home))
  other.exec('CREATE TABLE ballast AS SELECT zeroblob(40000000) AS bytes')
  core.history.delete(id)
  await erased(world.home)
  const pending = other.prepare('SELECT count(*) FROM erasures').pluck()
  expect(pending.get()).toBe(1)
  await closed(world)
  expect(pending.get()).toBe(0)
  other.close()
})

test('saved output stays for as long as a fork names it', async () => {
  const { world, core, id } = await markedWorld()
  const fork = core.history.fork(id, core.entries(id).at(-1).id)
  core.history.delete(id)
  await vi.waitUntil(() => readUnsent(world.home).length === 0, { timeout: 20_000 })
  expect(fs.readdirSync(join(world.home, 'output'))).toHaveLength(1)
  core.history.delete(fork)
  await erased(world.home)
})

test('a command that is still running saves nothing more', async () => {
  const world = await createWorld()
  const flood = `yes ${MARKER} | head -100000`
  const { conversation } = await world.turn([
    shell(`${flood}; read; ${flood}`, { background: true }),
    { text: 'Started.' },
  ])
  const core = await world.core()
  core.history.delete(conversation.id)
  await erased(world.home)
  core.terminal.write('cmd-1', '\r')
  await vi.waitUntil(() => core.terminal.sessions()[0].end, { timeout: 20_000 })
  expect(holders(world.home)).toEqual([])
})

test.skipIf(process.platform === 'win32')(
  'the home is private whatever the umask, also one that was open',
  async () => {
    const world = await createWorld()
    const isOpen = (path) => (fs.statSync(path).mode & 0o077) !== 0
    const kept = () => [
      world.home,
      databaseFile(world.home),
      ...['backups', 'logs', 'output'].map((name) => join(world.home, name)),
    ]
    world.server.push(shell('seq 5000'), { text: 'Done.' })
    const umask = process.umask(0)
    const first = world.cli(['run', '--yes', 'Count'])
    process.umask(umask)
    await first
    expect([...kept(), listBackups(world.home)[0].file].filter(isOpen)).toEqual([])
    for (const path of [world.home, ...pathsIn(world.home)]) fs.chmodSync(path, 0o777)
    await world.cli(['run', 'Again'])
    expect(kept().filter(isOpen)).toEqual([])
  },
)

test('a full disk does not cost the last backup', async () => {
  const world = await createWorld()
  await world.turn([{ text: 'An otter.' }])
  await closed(world)
  const before = listBackups(world.home)
  const full = {
    sql() {
      throw new Sqlite.SqliteError('database or disk is full', 'SQLITE_FULL')
    },
  }
  expect(() => replaceBackups(full, world.home)).toThrow('full')
  expect(before).toHaveLength(1)
  expect(listBackups(world.home)).toEqual(before)
})
