import fs from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { openCore } from '../src/main/app'
import { backUpIfDue, listBackups } from '../src/main/store/backups'
import { databaseFile, openDatabase } from '../src/main/store/database'
import { say } from '../src/shared/i18n'
import { createWorld } from './support/world'

async function usedHome() {
  const world = await createWorld()
  expect((await world.cli(['run', 'The first task'])).code).toBe(0)
  return { ...world, file: databaseFile(world.home) }
}

function overwrite(file, from, length) {
  const bytes = fs.readFileSync(file).fill('x', from, from + length)
  fs.writeFileSync(file, bytes)
}

function damageTable(file, name) {
  const connection = new Sqlite(file)
  const page = connection.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(name)
  connection.close()
  overwrite(file, (page - 1) * 4096, 4096)
}

const titlesIn = (core, root) => core.conversations(core.openProject(root).id).map(({ title }) => title)

test.each([
  ['its header', (file) => overwrite(file, 0, 100)],
  ['one table', (file) => damageTable(file, 'entries')],
  ['its end', (file) => fs.truncateSync(file, 8192)],
  ['all of it', (file) => fs.truncateSync(file, 0)],
])('a database that has lost %s is set aside, and the backup takes its place', async (_, damage) => {
  const world = await usedHome()
  damage(world.file)
  const damaged = fs.readFileSync(world.file)
  const core = await world.core()
  expect(say(core.recovered[0])).toContain('gone back to its backup')
  expect(fs.readFileSync(join(core.recovered[0].values.folder, 'outrigger.db')).equals(damaged)).toBe(true)
  expect(titlesIn(core, world.root)).toEqual(['The first task'])
})

test('with the backup damaged too, several starts at once set it aside once and go on', async () => {
  const world = await usedHome()
  for (const file of [world.file, listBackups(world.home)[0].file]) overwrite(file, 0, 100)
  const runs = await Promise.all([1, 2, 3].map((n) => world.cli(['run', `Task ${n}`])))
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0])
  expect(runs.filter(({ stderr }) => stderr.includes('no sound backup'))).toHaveLength(1)
  expect(titlesIn(await world.core(), world.root)).toHaveLength(3)
})

test('damage deep in a large database is named when it is met, and mended at the next start', async () => {
  const world = await usedHome()
  const connection = new Sqlite(world.file)
  connection.exec('CREATE TABLE ballast AS SELECT zeroblob(2000000) AS bytes')
  connection.close()
  damageTable(world.file, 'entries')
  expect((await world.cli(['run', '--continue', 'More'])).stderr).toContain('is damaged; start Outrigger again')
  expect(await world.cli(['run', '--continue', 'More'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('its backup'),
  })
})

test('a database from a newer release is refused untouched', async () => {
  const world = await usedHome()
  const connection = new Sqlite(world.file)
  connection.pragma('user_version = 999')
  connection.close()
  const before = fs.readFileSync(world.file)
  await expect(openCore(world.home)).rejects.toThrow('newer Outrigger')
  expect(fs.readFileSync(world.file).equals(before)).toBe(true)
})

test('the WAL and the backups stay bounded', async () => {
  const { home } = await createWorld()
  const db = openDatabase(home)
  for (let days = 9; days > 0; days--) {
    await backUpIfDue(db, home)
    const then = new Date(Date.now() - days * 86_400_000)
    fs.utimesSync(listBackups(home)[0].file, then, then)
  }
  expect(fs.readdirSync(join(home, 'backups'))).toHaveLength(4)
  db.sql('CREATE TABLE ballast AS SELECT zeroblob(30000000) AS bytes').run()
  for (let n = 0; n < 20; n++) db.sql('INSERT INTO ballast VALUES (zeroblob(1000000))').run()
  expect(fs.statSync(`${databaseFile(home)}-wal`).size).toBeLessThanOrEqual(16 * 1024 * 1024)
  db.close()
})

test('a claim that a full database cannot give up is given up before the next write', async () => {
  const db = openDatabase((await createWorld()).home)
  const names = () => db.sql('SELECT substr(name, 1, 4) FROM counters').pluck().all()
  const add = (name) => () => db.sql('INSERT INTO counters VALUES (?, 0)').run(name.padEnd(50_000))
  const before = names()
  db.sql('PRAGMA max_page_count = 1').get()
  db.release(add('owed'))
  expect(() => db.write(() => {})).toThrow(/full/)
  db.sql('PRAGMA max_page_count = 10000').get()
  db.write(add('next'))
  expect(names().toSorted()).toEqual([...before, 'next', 'owed'].toSorted())
  db.close()
})
