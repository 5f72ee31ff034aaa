// A checkpoint does not read what a command removes from an ignored folder, nor a file that has grown too large.
import fs from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { rowsOf } from '../src/main/changes/undo/turns'
import { openDatabase } from '../src/main/store/database'
import { take } from './support/undo'
import { createWorld, shell } from './support/world'

function stepOf(world, name: string) {
  const db = openDatabase(world.home)
  onTestFinished(() => void db.close())
  return rowsOf(db, [1])
    .flatMap(({ steps }) => steps)
    .find(({ path }) => path === world.path(name))
}

describe.skipIf(process.platform === 'win32')('a file that a checkpoint did not read', () => {
  test('is kept when it is removed, and comes back', async () => {
    const world = await createWorld({ '.gitignore': 'data/\n', 'data/a.csv': 'rows\n' })
    await world.turn([shell('rm -r data')])
    expect(stepOf(world, 'data/a.csv').before.unread).toEqual({ keptAt: expect.any(String) })
    await take(world, 'undo')
    expect(world.text('data/a.csv')).toBe('rows\n')
    await take(world, 'redo')
    expect(fs.existsSync(world.path('data'))).toBe(false)
  })

  test('is read by the undo when it has grown too large', async () => {
    const world = await createWorld({ '.gitignore': '*.bin\n', 'a.bin': 'small\n' })
    await world.turn([shell('head -c 60000000 /dev/zero > a.bin')])
    expect(stepOf(world, 'a.bin').after.unread).toEqual({ stamp: expect.any(String) })
    await take(world, 'undo')
    expect(world.text('a.bin')).toBe('small\n')
    await take(world, 'redo')
    expect(fs.statSync(world.path('a.bin')).size).toBe(60_000_000)
  })
})
