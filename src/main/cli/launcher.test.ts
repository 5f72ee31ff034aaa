import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createWorld } from '../../../test/support/world'
import { writeLauncher } from './launcher'

test('a launcher passes its arguments on, and replaces only another launcher', async () => {
  const app = "Bob's $app"
  const world = await createWorld({ [`${app}/bin/outrigger.js`]: 'console.log(process.argv[2])', taken: 'mine' })
  const path = join(world.outside, 'bin', 'outrigger.cmd')
  writeLauncher(path, world.path('elsewhere'))
  writeLauncher(path, world.path(app))
  const output = execFileSync(`"${path}" "two words"`, { shell: true, encoding: 'utf8' })
  expect(output.trim()).toBe('two words')

  expect(() => writeLauncher(world.path('taken'), world.path(app))).toThrow('move it away')
  expect(world.text('taken')).toBe('mine')
})
