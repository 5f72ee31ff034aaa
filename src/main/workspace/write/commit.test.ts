import fs from 'node:fs'
import { setImmediate as nextTick } from 'node:timers/promises'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createWorld } from '../../../../test/support/world'
import { openDatabase } from '../../store/database'
import { editFile } from '../edit-file'
import { replaceText } from '../text/match'
import { movePath, removePath } from '../tree'
import { openBlobs } from './blobs'
import { commit } from './commit'
import { changesOfTurn, openCommits } from './journal'
import { withLocks } from './locks'

const isRoot = process.getuid?.() === 0
const isWindows = process.platform === 'win32'

async function setUp(files) {
  const world = await createWorld(files)
  const storage = { home: world.home, db: openDatabase(world.home), blobs: openBlobs(world.home) }
  onTestFinished(() => (vi.restoreAllMocks(), storage.db.close()))
  const stage = { root: world.root, blobs: storage.blobs, encoding: 'auto', pending: new Map(), known: new Map() }
  const editing = async (name, from, to) =>
    (await editFile(stage, name, 'text', (text) => replaceText(text, from, to, false))).changes
  const land = (changes, options) =>
    commit(storage, changes, { turn: 1, holder: 'a test', encoding: 'auto', onRecovery() {}, ...options })
  return { ...world, ...storage, stage, editing, land }
}

/** Makes the `nth` call of a file system function fail. */
function failAt(name, nth, code) {
  const real = fs[name]
  let calls = 0
  vi.spyOn(fs, name).mockImplementation((...args) => {
    if (++calls === nth) throw Object.assign(new Error(`${code}: injected`), { code })
    return real(...args)
  })
}

describe('a commit', () => {
  test('journals both sides of what it changed', async () => {
    const { editing, land, db, blobs } = await setUp({ a: 'one\n' })
    await land(await editing('a', 'one', 'two'))
    const [{ before, after }] = changesOfTurn(db, 1)
    expect([`${await blobs.get(before.hash)}`, `${await blobs.get(after.hash)}`]).toEqual(['one\n', 'two\n'])
  })

  test.skipIf(isWindows)('keeps the mode, the owner and hard links', async () => {
    const { editing, land, path, text, tree } = await setUp({ a: 'one\n', b: 'one\n' })
    fs.linkSync(path('b'), path('twin'))
    const changes = [...(await editing('a', 'one', 'two')), ...(await editing('b', 'one', '2'))]
    if (isRoot) fs.chownSync(path('a'), 1234, 4321)
    fs.chmodSync(path('a'), 0o4751)
    const { mode, uid, gid } = fs.statSync(path('a'))
    await land(changes)
    expect(fs.statSync(path('a'))).toMatchObject({ mode, uid, gid })
    expect([text('a'), text('twin'), tree()]).toEqual(['two\n', '2\n', ['a', 'b', 'twin']])
  })

  test('merges what was saved meanwhile, going by content and not by time', async () => {
    const { editing, land, put, text, path } = await setUp({ a: 'a\nb\n' })
    const changes = await editing('a', 'a', 'A')
    const { atime, mtime } = fs.statSync(path('a'))
    put('a', 'a\nB\n')
    fs.utimesSync(path('a'), atime, mtime)
    expect((await land(changes)).merged).toEqual([path('a')])
    expect(text('a')).toBe('A\nB\n')
  })

  test('writes nothing when one file conflicts', async () => {
    const { editing, land, put, text } = await setUp({ a: 'a\n', b: 'b\n' })
    const changes = [...(await editing('a', 'a', 'A')), ...(await editing('b', 'b', 'B'))]
    put('b', 'mine\n')
    await expect(land(changes)).rejects.toThrow(/has changed since/)
    expect([text('a'), text('b')]).toEqual(['a\n', 'mine\n'])
  })

  test('does not remove a folder that has gained a file, or a file that has changed', async () => {
    const { stage, land, put, tree } = await setUp({ 'd/a': 'a', e: 'e' })
    const removals = [await removePath(stage, 'd'), await removePath(stage, 'e')]
    put('d/new', 'mine')
    put('e', 'mine')
    for (const changes of removals) await expect(land(changes)).rejects.toThrow(/has changed since/)
    expect(tree()).toEqual(['d', 'd/a', 'd/new', 'e'])
  })

  test.skipIf(isWindows)('refuses a path whose folder has become a link', async () => {
    const { editing, land, path, outside, text } = await setUp({ 'd/a': 'a', '../outside/a': 'a' })
    const changes = await editing('d/a', 'a', 'b')
    fs.rmSync(path('d'), { recursive: true })
    fs.symlinkSync(outside, path('d'))
    await expect(land(changes)).rejects.toThrow(/leads elsewhere/)
    expect(text('../outside/a')).toBe('a')
  })

  test('writes nothing when one file is read-only', async () => {
    const { editing, land, path, text } = await setUp({ a: 'a', b: 'b' })
    const changes = [...(await editing('a', 'a', 'A')), ...(await editing('b', 'b', 'B'))]
    fs.chmodSync(path('b'), 0o444)
    await expect(land(changes)).rejects.toThrow(/read-only/)
    expect(text('a') + text('b')).toBe('ab')
  })

  test.each([
    ['writeFileSync', 1],
    ['linkSync', 1],
    ['mkdirSync', 2],
    ['ftruncateSync', 1],
    ['renameSync', 1],
    ['renameSync', 2],
    ['unlinkSync', 2],
    ['rmdirSync', 1],
  ])('takes everything back when %s fails at its call %i', async (name, nth) => {
    const { editing, stage, land, path, text, tree, db } = await setUp({ a: 'a', b: 'long b', 'd/c': 'c', e: 'e' })
    fs.linkSync(path('b'), path('twin'))
    const before = tree()
    const changes = [
      ...(await editing('a', 'a', 'A')),
      ...(await editing('b', 'long b', 'B')),
      ...(await movePath(stage, 'd', 'new/place')).changes,
      ...(await removePath(stage, 'e')),
    ]
    failAt(name, nth, 'ENOSPC')
    await expect(land(changes)).rejects.toThrow(/the disk is full\. Every file is as it was/)
    expect(tree()).toEqual(before)
    expect(['a', 'twin', 'd/c', 'e'].map(text)).toEqual(['a', 'long b', 'c', 'e'])
    expect([changesOfTurn(db, 1), openCommits(db)]).toEqual([[], []])
  })

  test('reports a clean-up that fails', async () => {
    const { editing, land } = await setUp({ a: 'a' })
    const changes = await editing('a', 'a', 'A')
    failAt('renameSync', 1, 'EIO')
    failAt('unlinkSync', 1, 'EIO')
    await expect(land(changes)).rejects.toThrow(/so did cleaning up.*\.outrigger-\w+\.tmp/)
  })
})

describe('locks', () => {
  test("a folder's lock covers what is under it, and whoever gives up learns the holder", async () => {
    const { db, path, editing, land } = await setUp({ 'd/a': 'a', da: 'a' })
    await withLocks(db, [path('d')], { holder: 'the first' }, async () => {
      await land(await editing('da', 'a', 'b'), { timeoutMs: 0 })
      await expect(land(await editing('d/a', 'a', 'b'), { timeoutMs: 0 })).rejects.toThrow(
        /by the first.*other work first/,
      )
    })
    expect((await land(await editing('d/a', 'a', 'b'), { timeoutMs: 0 })).changes).toHaveLength(1)
  })

  test('concurrent change sets never interleave, whatever the order of their paths', async () => {
    const names = ['a', 'b', 'c', 'd']
    const { editing, land, put, text, db, path } = await setUp()
    const sets = fc.array(fc.shuffledSubarray(names, { minLength: 1 }), { minLength: 2, maxLength: 6 })
    await fc.assert(
      fc.asyncProperty(sets, async (writers) => {
        const marks = (name) => writers.map((paths, n) => `${n} ${paths.includes(name) ? 'done' : 'open'}\n`).join('')
        for (const name of names) put(name, marks())
        const changeSets = await Promise.all(
          writers.map(async (paths, n) =>
            (await Promise.all(paths.map((name) => editing(name, `${n} open`, `${n} done`)))).flat(),
          ),
        )
        // A reader under the same locks sees each change set in all of its files or in none.
        const look = () =>
          withLocks(db, names.map(path), { holder: 'a reader', timeoutMs: 60_000 }, async () => {
            await nextTick()
            writers.forEach((paths, n) =>
              expect(new Set(paths.map((name) => text(name).includes(`${n} done`))).size).toBe(1),
            )
          })
        await Promise.all(changeSets.flatMap((changes, n) => [land(changes, { timeoutMs: 60_000 }), n % 2 && look()]))
        expect(names.map(text)).toEqual(names.map(marks))
      }),
      { seed: 20262, numRuns: 25 },
    )
  })
})
