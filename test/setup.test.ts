import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { withoutNpm } from '../scripts/setup/environment.js'

const root = resolve(import.meta.dirname, '..')

test("the app gets the user's environment, not npm's", () => {
  const own = { HOME: '/home/me', npm_config_registry: 'chosen', NODE_OPTIONS: '--no-warnings' }
  const added = { npm_lifecycle_event: 'start', npm_config_prefix: '/usr', NODE: '/usr/bin/node', EDITOR: 'vi' }
  const PATH = ['/app/node_modules/.bin', '/node_modules/.bin', '/npm/node-gyp-bin', '/usr/bin'].join(delimiter)
  expect(withoutNpm({ ...own, ...added, INIT_CWD: '/shop', PATH })).toEqual({ ...own, PWD: '/shop', PATH: '/usr/bin' })
})

test.runIf(process.platform === 'linux')('starting without a display says so', () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/start.js'], {
    cwd: root,
    env: {},
    encoding: 'utf8',
  })
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' })
  expect(stderr).toMatch(/^There is no display.*\n$/)
})

test('the lockfile names no registry', () => {
  expect(readFileSync(resolve(root, 'package-lock.json'), 'utf8')).not.toContain('"resolved"')
})
