// The command line is killed in the middle of a commit, and the next start must find the project whole.
import fs from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { say } from '@shared/i18n'
import { createWorld, edit, search } from './support/world'

const killer = pathToFileURL(join(import.meta.dirname, 'support/kill-at.js')).href

async function crash(world, at) {
  world.server.push(search('old', { replace: 'new' }))
  const exit = await world.cli(['run', '--yes', 'Go'], {
    nodeArgs: ['--import', killer],
    env: { KILL_AT: JSON.stringify({ ...at, under: world.root }) },
  })
  expect(exit.signal).toBe('SIGKILL')
}

describe.skipIf(process.platform === 'win32')('after a kill', () => {
  const files = { a: 'old\n', b: 'old\n', c: 'old\n' }

  test.each([
    [1, 'old\n'],
    [2, 'old\n'],
    [3, 'new\n'],
  ])('following rename %i of 3, every file reads %j', async (nth, expected) => {
    const world = await createWorld(files)
    await crash(world, { name: 'renameSync', nth })
    await world.core()
    expect(world.tree().map(world.text)).toEqual(Array(3).fill(expected))
  })

  test('a file that the user has changed since is left alone, and named', async () => {
    const world = await createWorld(files)
    await crash(world, { name: 'renameSync', nth: 2 })
    world.put('a', 'mine\n')
    const { recovered } = await world.core()
    expect(world.tree().map(world.text)).toEqual(['mine\n', 'old\n', 'old\n'])
    expect(say(recovered[1])).toContain(world.path('a'))
  })

  test('whichever command recovers tells what it did', async () => {
    const world = await createWorld(files)
    await crash(world, { name: 'renameSync', nth: 2 })
    world.put('a', 'mine\n')
    const { stderr } = await world.cli(['trust'])
    expect(stderr).toContain(world.path('a'))
  })

  test('a file that was being written in place is set aside, then restored', async () => {
    const world = await createWorld({ a: 'old\n' })
    fs.linkSync(world.path('a'), join(world.outside, 'twin'))
    await crash(world, { name: 'openSync', nth: 1, flags: 'r+' })
    fs.writeFileSync(world.path('a'), 'ne')
    const { recovered } = await world.core()
    expect(world.text('../outside/twin')).toBe('old\n')
    expect(fs.readFileSync(recovered[1].values.paths, 'utf8')).toBe('ne')
  })

  test('a process that was running already cleans up before it writes there', async () => {
    const world = await createWorld(files)
    await world.core()
    await crash(world, { name: 'renameSync', nth: 1 })
    await world.turn([edit('c', 'old', 'other')])
    expect(world.tree().map(world.text)).toEqual(['old\n', 'old\n', 'other\n'])
  })
})

test.skipIf(process.platform === 'win32')(
  'a turn whose process died shows its open call and says so, once',
  async () => {
    const world = await createWorld({ a: 'old' })
    await crash(world, { name: 'renameSync', nth: 1 })
    const core = await world.core()
    const [{ id }] = core.conversations(core.openProject(world.root).id)
    core.entries(id)
    expect(core.entries(id).slice(2)).toMatchObject([
      { text: expect.stringContaining('interrupted') },
      { level: 'error' },
    ])
  },
)
