// What an undo gives back, through `reverse` and `commit` on real files.
import fs from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { openDatabase } from '../src/main/store/database'
import { describeChanges } from '../src/main/changes/describe'
import { linkTarget, listFolder, nativePath } from '../src/main/base/file-names'
import { realPath } from '../src/main/workspace/paths'
import { createReviewState } from '../src/main/changes/review/state'
import { rebaseFile, choose, edit, openFile, textOf } from '../src/main/changes/review/file'
import { netChanges } from '../src/main/workspace/write/merge'
import { outcomeOf } from '../src/main/changes/review/outcome'
import { movePath, removePath } from '../src/main/workspace/tree'
import { reverse } from '../src/main/changes/undo/reverse'
import { openBlobs } from '../src/main/workspace/write/blobs'
import { commit } from '../src/main/workspace/write/commit'
import { beginCommit } from '../src/main/workspace/write/journal'
import { recoverCommit } from '../src/main/workspace/write/recovery'
import { ABSENT, captureState, opaqueState, sameState } from '../src/main/workspace/write/state'
import { picture } from './support/undo'
import { createWorld } from './support/world'

const isRoot = process.geteuid?.() === 0
const isWindows = process.platform === 'win32'
const USER = 4321
const latin1 = (text) => Buffer.from(text, 'latin1')

async function setUp(files) {
  const world = await createWorld(files)
  const { root, home, path } = world
  const storage = { home, db: openDatabase(home), blobs: openBlobs(home) }
  const { blobs } = storage
  onTestFinished(() => {
    vi.restoreAllMocks()
    storage.db.close()
  })
  const land = (changes, options) =>
    commit(storage, changes, {
      turn: 1,
      holder: 'a test',
      encoding: 'auto',
      restores: true,
      onRecovery() {},
      ...options,
    })

  async function states(folder = root, found = new Map()) {
    for (const name of listFolder(folder)) {
      const child = `${folder}/${name}`
      found.set(path(child), await captureState(blobs, child))
      if (found.get(path(child)).kind === 'folder') await states(child, found)
    }
    return found
  }
  /** The steps that a scan would find. */
  async function record(work) {
    const before = await states()
    work()
    const after = await states()
    return [...new Set([...before.keys(), ...after.keys()])]
      .map((at) => ({ path: at, before: before.get(at) ?? ABSENT, after: after.get(at) ?? ABSENT }))
      .filter((step) => !sameState(step.before, step.after))
  }
  async function takeBack(steps, options) {
    const { changes, conflicts } = await reverse(blobs, [steps], 'auto', options)
    expect(conflicts).toEqual([])
    return (await land(changes, options)).changes
  }
  const moveOf = (from, to) => ({ from: path(from), to: path(to), state: opaqueState(fs.lstatSync(path(from))) })
  const stage = { root, blobs, encoding: 'auto', pending: new Map(), known: new Map() }
  return { ...world, storage, blobs, stage, land, record, takeBack, moveOf }
}

function failAt(name, nth) {
  const real = fs[name]
  let calls = 0
  vi.spyOn(fs, name).mockImplementation((...args) => {
    if (++calls === nth) throw Object.assign(new Error('EIO: injected'), { code: 'EIO' })
    return real(...args)
  })
}

describe('what was never read', () => {
  async function moved() {
    const world = await setUp({ 'new/sets/a': 'only copy' })
    const steps = [{ path: world.path('new'), before: ABSENT, after: { kind: 'folder' } }]
    const moves = [world.moveOf('new/sets', 'old/data')]
    return { ...world, ...(await reverse(world.blobs, [steps], 'auto', { moves })) }
  }

  test('is renamed, with folders made and removed, and nothing stored', async () => {
    const { land, changes, tree, blobs } = await moved()
    await land(changes)
    expect(tree()).toEqual(['old', 'old/data', 'old/data/a'])
    expect(blobs.takeGrowth()).toBe(0)
  })

  test('takes a place that another move frees', async () => {
    const { takeBack, moveOf, text } = await setUp({ 'kept/a': 'old', 'repo/a': 'new' })
    await takeBack([], { moves: [moveOf('kept', 'repo'), moveOf('repo', 'aside')] })
    expect([text('repo/a'), text('aside/a')]).toEqual(['old', 'new'])
  })

  test('leaves a folder that becomes a file, for a file that becomes a folder', async () => {
    const { land, blobs, path, moveOf, tree } = await setUp({ 'x/big': 'big', y: 'y' })
    const [folder, file] = await Promise.all(['x', 'y'].map((name) => captureState(blobs, path(name))))
    const steps = [
      { path: path('x'), before: file, after: folder },
      { path: path('y'), before: folder, after: file },
    ]
    const { changes } = await reverse(blobs, [steps], 'auto', { moves: [moveOf('x/big', 'y/big')] })
    failAt('renameSync', 2)
    await expect(land(changes)).rejects.toThrow(/Every file is as it was/)
    expect(tree()).toEqual(['x', 'x/big', 'y'])
    await land(changes)
    expect(tree()).toEqual(['x', 'y', 'y/big'])
  })

  test('never overwrites, moves something else, or goes without arriving', async () => {
    const { land, changes, path, text } = await moved()
    await expect(land(changes.filter(({ movedFrom }) => !movedFrom))).rejects.toThrow(/other half/)
    await expect(land(changes.filter(({ movedFrom }) => movedFrom))).rejects.toThrow(/other half/)
    fs.mkdirSync(path('old/data'), { recursive: true })
    await expect(land(changes)).rejects.toThrow(/has changed since/)
    fs.rmdirSync(path('old/data'))
    fs.renameSync(path('new/sets'), path('mine'))
    fs.mkdirSync(path('new/sets'))
    await expect(land(changes)).rejects.toThrow(/has changed since/)
    expect(text('mine/a')).toBe('only copy')
  })

  test.each([
    ['goes back after a crash half way', false, ['new', 'new/sets', 'new/sets/a']],
    ['stays after a crash at the end', true, ['old', 'old/data', 'old/data/a']],
  ])('%s', async (_, isComplete, expected) => {
    const { storage, changes, path, tree } = await moved()
    const id = beginCommit(storage.db, 1, changes)
    fs.mkdirSync(path('old'))
    fs.renameSync(path('new/sets'), path('old/data'))
    if (isComplete) fs.rmdirSync(path('new'))
    await recoverCommit(storage, { id, steps: changes })
    expect(tree()).toEqual(expected)
  })
})

test('progress rises to the total', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `d/${n}`)
  const { record, land, blobs, path } = await setUp(Object.fromEntries(names.map((name) => [name, name])))
  const steps = await record(() => fs.rmSync(path('d'), { recursive: true }))
  const checking = []
  const writing = []
  const { changes } = await reverse(blobs, [steps], 'auto', { onProgress: (done) => void checking.push(done) })
  await land(changes, { onProgress: (done) => void writing.push(done) })
  for (const seen of [checking, writing]) {
    expect(seen).toEqual(seen.toSorted((a, b) => a - b))
    expect(new Set(seen).size).toBeGreaterThan(30)
    expect(seen.at(-1)).toBe(41)
  }
})

describe.skipIf(!isRoot)('owners', () => {
  const names = ['d', 'd/a', 'd/link']
  async function owned() {
    const world = await setUp({ 'd/a': 'a' })
    fs.symlinkSync('a', world.path('d/link'))
    const give = (id) => names.forEach((name) => fs.lchownSync(world.path(name), id, id))
    give(USER)
    return { ...world, give, owners: () => names.map((name) => fs.lstatSync(world.path(name)).uid) }
  }

  test.each([
    ['its state', (step) => step],
    [
      'a step of an earlier version',
      (step) => ({ ...step, owner: step.before.owner, before: { ...step.before, owner: undefined } }),
    ],
  ])('what was removed goes back to the owner in %s', async (_, journalled) => {
    const { land, stage, takeBack, owners } = await owned()
    const { changes } = await land(await removePath(stage, 'd'), { restores: false })
    await takeBack(changes.map(journalled))
    expect(owners()).toEqual([USER, USER, USER])
  })

  test('a change of owner alone goes back, unless there was another since', async () => {
    const { record, give, takeBack, owners, path } = await owned()
    const steps = await record(() => give(7))
    fs.chownSync(path('d'), 8, 8)
    await takeBack(steps)
    expect(owners()).toEqual([8, USER, USER])
  })

  test('a failure takes a change of owner back', async () => {
    const { record, give, takeBack, owners } = await owned()
    const steps = await record(() => give(7))
    failAt('renameSync', 2)
    await expect(takeBack(steps)).rejects.toThrow(/Every file is as it was/)
    expect(owners()).toEqual([7, 7, 7])
  })
})

// Root records the command and checks the result, since nothing is closed to it.
describe.skipIf(!isRoot)('an ordinary user', () => {
  async function asUser({ base }, work) {
    for (const name of ['', 'home', ...fs.readdirSync(`${base}/home`, { recursive: true }).map((one) => `home/${one}`)])
      fs.chownSync(`${base}/${name}`, USER, USER)
    process.setegid(USER)
    process.seteuid(USER)
    try {
      return await work()
    } finally {
      process.seteuid(0)
      process.setegid(0)
    }
  }
  const everyPath = ({ tree, path }, work) => tree().forEach((name) => work(path(name)))
  const giveAll = (world) => [world.root, ...world.tree().map(world.path)].forEach((at) => fs.chownSync(at, USER, USER))

  test.each([0o644, 0, 0o555, 0o311])('undoes and redoes a command that left all with mode %d', async (mode) => {
    const world = await setUp({ 'src/deep/a': 'a', 'src/deep/b': 'b', 'src/c': 'c' })
    const { root, path, put, record, takeBack } = world
    fs.linkSync(path('src/c'), path('src/twin'))
    giveAll(world)
    const original = picture(root)
    const steps = await record(() => {
      put('src/deep/a', 'changed')
      put('cache/module/new', 'new')
      fs.rmSync(path('src/deep/b'))
      giveAll(world)
      everyPath(world, (at) => fs.chmodSync(at, mode))
    })
    const changed = picture(root)
    failAt('rmdirSync', 2)
    await expect(asUser(world, () => takeBack(steps))).rejects.toThrow(/Every file is as it was/)
    expect(picture(root)).toEqual(changed)
    const undone = await asUser(world, () => takeBack(steps))
    expect(picture(root)).toEqual(original)
    await asUser(world, () => takeBack(undone))
    expect(picture(root)).toEqual(changed)
  })

  test('leaves closed what the turn did not close, and moves a read-only folder', async () => {
    const world = await setUp({ 'd/a': 'a', 'd/whole/b': 'b' })
    const { path, record, takeBack, moveOf, tree } = world
    giveAll(world)
    const steps = await record(() => fs.rmSync(path('d/a')))
    fs.chmodSync(path('d/whole'), 0o500)
    fs.chmodSync(path('d'), 0)
    const moves = [moveOf('d/whole', 'whole')]
    await asUser(world, () => takeBack(steps, { moves }))
    expect(tree()).toEqual(['d', 'd/a', 'whole', 'whole/b'])
    expect(['d', 'whole'].map((name) => fs.statSync(path(name)).mode & 0o777)).toEqual([0, 0o500])
  })

  test('gets back another’s file as their own, without its set-id bit', async () => {
    const world = await setUp()
    giveAll(world)
    world.put('a', 'a', 0o4755)
    const steps = await world.record(() => fs.rmSync(world.path('a')))
    await asUser(world, () => world.takeBack(steps))
    expect(fs.statSync(world.path('a'))).toMatchObject({ uid: USER, mode: 0o100755 })
  })
})

test.skipIf(isWindows || process.platform === 'darwin')('names that are not UTF-8 move, go and come back', async () => {
  const { path, root, stage, land, takeBack } = await setUp()
  const name = 'caf\udce9'
  fs.mkdirSync(nativePath(path(`d/${name}`)), { recursive: true })
  fs.writeFileSync(nativePath(path(`d/${name}/é`)), 'old')
  fs.symlinkSync(nativePath(name), nativePath(path('d/\udcff')))
  const moved = await land((await movePath(stage, 'd', 'e')).changes, { restores: false })
  const removed = await land(await removePath(stage, 'e'), { restores: false })
  expect(listFolder(root)).toEqual([])
  await takeBack(removed.changes)
  const undone = await takeBack(moved.changes)
  expect(fs.readFileSync(nativePath(path(`d/${name}/é`)), 'utf8')).toBe('old')
  expect(linkTarget(path('d/\udcff'))).toBe(name)
  expect(realPath(root, 'd/\udcff/é')).toBe(path(`d/${name}/é`))
  expect(realPath(root, '\udcc3\udca9')).toBe(path('é'))
  await takeBack(undone)
  expect(listFolder(root)).toEqual(['e'])
})

describe('bytes', () => {
  const OLD = 'a\r\nb\xe9\r\nc\r\nd\ne\r\nf\r\n'
  const NEW = 'a\r\nc\r\ne\r\nf\r\n'
  async function changed(from, to) {
    const world = await setUp({ a: latin1(from) })
    const save = (text) => world.put('a', latin1(text))
    const steps = await world.record(() => save(to))
    return { ...world, steps, save, content: () => world.bytes('a').toString('latin1') }
  }

  async function previewed(from, to) {
    const world = await changed(from, to)
    const { root, blobs, steps, land } = world
    const { changes } = await reverse(blobs, [steps], 'auto')
    const diffs = await describeChanges({ root, blobs, encoding: 'auto' }, changes)
    const review = createReviewState({ kind: 'proposed', root, changes, undo: { conflicts: [] } }, diffs)
    const context = { blobs, encoding: 'auto', review }
    const [file] = review.files
    await openFile(context, file)
    const finish = async () => land((await outcomeOf(context, 'accepted')).changes)
    return { ...world, context, file, finish }
  }

  test('come back beside a save before the plan, and one after it', async () => {
    const { steps, save, blobs, land, content } = await changed(OLD, NEW)
    save(`top\r\n${NEW}`)
    const { changes } = await reverse(blobs, [steps], 'auto')
    save(`top\r\n${NEW}end`)
    await land(changes)
    expect(content()).toBe(`top\r\n${OLD}end`)
  })

  test('of a save between two commits count as having been there', async () => {
    const { steps, save, record, blobs } = await changed('a\nb\nc\n', 'A\nb\nc\n')
    save('A\nb\nc\nmine\r\n')
    const later = await record(() => save('A\nB\nc\nmine\r\n'))
    const [{ before }] = await netChanges(blobs, [...steps, ...later], 'auto')
    expect(String(await blobs.get(before.hash))).toBe('a\nb\nc\nmine\r\n')
  })

  test('after a conversion and an edit are a conflict, whose proposal keeps the edit', async () => {
    const { steps, save, blobs } = await changed('a\r\nb\r\nc\r\n', 'a\nb\nc\n')
    save('a\nb\nmine\n')
    const { changes, conflicts } = await reverse(blobs, [steps], 'auto')
    expect(conflicts).toHaveLength(1)
    expect(String(await blobs.get(changes[0].after.hash))).toBe('a\r\nb\r\nmine\r\n')
  })

  test('come back for the chosen hunks, on top of a save', async () => {
    const { context, file, finish, save, content } = await previewed(OLD, NEW)
    choose(context.review, file, 'rejected', 0)
    save(`top\r\n${NEW}`)
    await rebaseFile(context, file, () => undefined)
    await finish()
    expect(content()).toBe('top\r\na\r\nc\r\nd\ne\r\nf\r\n')
  })

  test('come back beside a line that is typed in the preview', async () => {
    const { context, file, finish, content } = await previewed(OLD, NEW)
    await edit(context, file, (await textOf(context, file)).modified.replace('c\n', 'typed\nc\n'))
    await finish()
    expect(content()).toBe(OLD.replace('c\r\n', 'typed\r\nc\r\n'))
  })

  test('that no hunk shows make the file one decision', async () => {
    const { file, finish, content } = await previewed('a\r\nb\r\n', 'a\nB\n')
    expect(file.hunks).toBeNull()
    await finish()
    expect(content()).toBe('a\r\nb\r\n')
  })

  test('do not go into a file that was converted during the preview', async () => {
    const { context, file, save } = await previewed('a\nb\nc\n', 'a\nc\n')
    save('a\r\nc\r\n')
    await rebaseFile(context, file, () => undefined)
    expect(file.blocked).toBe(true)
  })
})
