import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { turnOf } from '../support/model-server'
import { call, createWorld, edit, search } from '../support/world'

test('5,000 files change at once, and one more is refused', async () => {
  const names = Array.from({ length: 5000 }, (_, n) => `d/${n % 50}/${n}.txt`)
  const world = await createWorld(Object.fromEntries(names.map((name) => [name, `${name} old\r\n`])))
  const tooMany = [
    search('new', { replace: 'x' }),
    call('remove_dir', { path: 'd', recursive: true }),
    call('move_path', { from: 'd', to: 'e' }),
  ]
  const { results } = await world.turn([
    search('old', { replace: 'new' }),
    () => world.put('d/more.txt', 'new'),
    ...tooMany,
  ])
  expect(results.slice(1)).toEqual(Array(3).fill(expect.stringMatching(/^Error:.*more than 5000 files/)))
  expect(names.filter((name) => world.text(name) !== `${name} new\r\n`)).toEqual([])
})

test('processes that edit the same files at once lose no edit', async () => {
  const writers = [0, 1, 2, 3]
  const marks = (state) => writers.flatMap((writer) => [0, 1, 2, 3, 4].map((n) => `${writer}.${n} ${state}\n`)).join('')
  const world = await createWorld({ a: marks('open'), b: marks('open') })
  world.server.otherwise(({ request }) => {
    const { prompt, results } = turnOf(request)
    // The list of the other conversations comes before the writer's number.
    const mark = `${prompt.at(-1)}.${results.length}`
    return results.length < 5 ? search(`${mark} open`, { replace: `${mark} done` }) : { text: 'Done.' }
  })
  await Promise.all(writers.map((writer) => world.cli(['run', '--yes', String(writer)])))
  const results = world.server.requests.flatMap((request) => turnOf(request).results)
  expect(results.filter((text) => !text.startsWith('Replaced 2 matches in 2 files'))).toEqual([])
  expect([world.text('a'), world.text('b')]).toEqual([marks('done'), marks('done')])
})

test('a disk that really fills leaves every file as it was', async ({ skip }) => {
  const world = await createWorld()
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=256k', 'tmpfs', world.root]).status !== 0,
    'needs the right to mount',
  )
  onTestFinished(() => void spawnSync('umount', [world.root]))
  const text = `${'a line of ordinary text\n'.repeat(2500)}old\n`
  for (const name of ['a', 'b', 'c']) world.put(name, text)
  fs.linkSync(world.path('c'), world.path('twin'))
  const { results } = await world.turn([
    search('old', { replace: 'new' }),
    edit('c', 'old', 'more text\n'.repeat(20_000)),
  ])
  expect(results).toEqual(Array(2).fill(expect.stringContaining('the disk is full. Every file is as it was')))
  expect(world.tree().map(world.text)).toEqual(Array(4).fill(text))
})
