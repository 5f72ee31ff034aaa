// In a large project, the scan after a command runs while the model thinks, and the next command may start from it.
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { say } from '@shared/i18n'
import { preview, take } from './support/undo'
import { createWorld, edit, read, shell } from './support/world'

/** A scan comes to `a-*` first and to `z-*` last. */
async function largeWorld(files = {}, count = 2000) {
  const world = await createWorld(files)
  for (let n = 0; n < count; n++) world.put(`many/${n % 100}/${n}`, '')
  return world
}
const topOf = (world) => fs.readdirSync(world.root).filter((name) => name !== 'many')
const textsOf = (world) => Object.fromEntries(topOf(world).map((name) => [name, world.text(name)]))

describe.skipIf(process.platform === 'win32')('the scan after a command', () => {
  test('leaves the user what they save between two commands, wherever the scan has got to', async () => {
    const rounds = [0, 1, 2, 3]
    const saved = rounds.flatMap((n) => [`a-${n}`, `z-${n}`])
    const world = await largeWorld({ ...Object.fromEntries(saved.map((name) => [name, 'old'])), 'a-gone': 'old' })
    const saving = (n) => () => {
      for (const name of [`a-${n}`, `z-${n}`, `a-new-${n}`, `z-new-${n}`]) world.put(name, 'mine')
    }
    await world.turn([...rounds.flatMap((n) => [shell(`echo ${n} > made-${n}`), saving(n)]), shell('rm a-gone')])
    await take(world)
    const mine = [...saved, ...rounds.flatMap((n) => [`a-new-${n}`, `z-new-${n}`])].map((name) => [name, 'mine'])
    expect(textsOf(world)).toEqual({ ...Object.fromEntries(mine), 'a-gone': 'old' })
  })

  test('tells a save from the commands before and after it that name the same file', async () => {
    const world = await largeWorld({ 'a-removed': 'old', 'z-both': '1\n2\n3\n4\n5\n' })
    await world.turn([
      shell('echo agent >> z-both'),
      () => world.put('z-both', `mine\n${world.text('z-both')}`),
      shell('touch made'),
      () => world.put('a-removed', 'mine'),
      shell('rm a-removed'),
    ])
    expect((await take(world)).notCovered.map(say)).toEqual([])
    expect(textsOf(world)).toEqual({ 'a-removed': 'mine', 'z-both': 'mine\n1\n2\n3\n4\n5\n' })
  })

  test('has a save in it that came before the next command, which changes that file without naming it', async () => {
    const names = ['a-1', 'a-2', 'a-3']
    const world = await largeWorld(Object.fromEntries(names.map((name) => [name, 'old\n'])), 6000)
    const steps = names.flatMap((name) => [
      () => world.put(name, 'mine\n'),
      shell(`echo agent >> "$(echo a)${name.slice(1)}"`),
    ])
    await world.turn([shell('touch made'), ...steps])
    await take(world)
    expect(textsOf(world)).toEqual({ 'a-1': 'mine\n', 'a-2': 'mine\n', 'a-3': 'mine\n' })
  })

  test('tells what the user removes or renames meanwhile from what the command has removed beside it', async () => {
    const world = await largeWorld({ 'z/agents': '1', 'z/removed': '2', 'z/renamed': '3' }, 6000)
    const { changedFiles } = await world.turn([
      shell('rm "$(echo z)/agents"'),
      () => {
        fs.rmSync(world.path('z/removed'))
        fs.renameSync(world.path('z/renamed'), world.path('z/new-name'))
      },
    ])
    await take(world)
    expect([changedFiles, world.tree('z')]).toEqual([['z/agents'], ['agents', 'new-name']])
  })

  test('is waited for by an edit, by the checks and by the end of the turn', async () => {
    const world = await largeWorld({ 'a-text': 'one\n', 'z-text': 'one\n' })
    const before = textsOf(world)
    const { changedFiles } = await world.turn([
      shell('echo two | tee -a a-* z-*'),
      [read('a-text'), read('z-text')],
      [edit('a-text', 'two', 'three'), edit('z-text', 'two', 'three')],
      shell('echo four | tee -a a-* z-* last'),
    ])
    expect(changedFiles.sort()).toEqual(['a-text', 'last', 'z-text'])
    const { checks } = await world.turn([shell('touch checked')], { checks: ['test -e checked'] })
    expect(checks).toHaveLength(1)
    await take(world)
    expect((await preview(world)).safeguards.doubtful).toEqual([])
    await take(world)
    expect(textsOf(world)).toEqual(before)
  })

  test('is not the next command’s first once the command has changed what is ignored', async () => {
    const world = await largeWorld({ '.gitignore': 'notes/\n', 'notes/a': 'old' })
    await world.turn([shell(': > .gitignore'), shell(`node -e "fs.writeFileSync('no' + 'tes/a', 'new')"`)])
    expect(world.text('notes/a')).toBe('new')
    await take(world)
    expect([world.text('notes/a'), world.text('.gitignore')]).toEqual(['old', 'notes/\n'])
  })

  test('is finished by a turn that is stopped meanwhile', async () => {
    const world = await largeWorld()
    const { turns } = await world.core()
    const onEvent = ({ entry }, { id }) => entry?.type === 'result' && void turns.stop(id)
    expect(await world.turn([shell('touch made')], { onEvent })).toMatchObject({
      reason: 'stopped',
      changedFiles: ['made'],
    })
  })
})

test('a run ends without waiting for the first snapshot, and a later one takes it', async () => {
  const world = await largeWorld()
  // Hashing these takes seconds, and storing them takes no room but for one.
  for (let n = 0; n < 200; n++) {
    world.put(`many/large-${n}`, '')
    fs.truncateSync(world.path(`many/large-${n}`), 4 * 2 ** 20)
  }
  const stored = () => fs.readdirSync(join(world.home, 'blobs'))
  world.server.push(() =>
    vi.waitFor(() => expect(stored()).not.toEqual([]), { timeout: 30_000, interval: 5 }).then(() => {}),
  )
  expect((await world.cli(['run', 'Look'])).code).toBe(0)
  expect(stored()).not.toContain('snapshots')

  for (let n = 0; n < 200; n++) fs.rmSync(world.path(`many/large-${n}`))
  await world.turn([shell('echo made > made')])
  await take(world)
  expect(topOf(world)).toEqual([])
})
