import { spawnSync } from 'node:child_process'
import { cpSync, globSync, statSync, truncateSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { withoutNpm } from '../scripts/setup/environment.js'
import { readJson } from '../scripts/setup/run.js'
import { createWorld } from './support/world'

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
  const entries = Object.values(readJson('package-lock.json').packages)
  expect(entries.filter(({ resolved, link }) => resolved && !link)).toEqual([])
})

test("an install gets none of the engine's GPU builds", () => {
  const { packages } = readJson('package-lock.json')
  const { version, optionalDependencies } = packages['node_modules/node-llama-cpp']
  const gpuBuilds = Object.keys(optionalDependencies).filter((name) => /cuda|vulkan/.test(name))
  const places = Object.keys(packages).filter((path) => gpuBuilds.some((name) => path.endsWith(name)))
  expect(places.map((path) => packages[path].resolved)).toEqual(gpuBuilds.map(() => 'build/no-gpu'))
  expect(readJson('build/no-gpu/package.json').version).toBe(version)
})

test('without the optional "node" package, a recent Node runs Outrigger and an old one is told why not', async () => {
  expect(readJson('package-lock.json').packages['node_modules/node'].optional).toBe(true)
  const world = await createWorld({
    'package.json': '{ "type": "module" }',
    'out/main/cli.cjs': 'exports.main = () => 7',
    'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '20.1.0' })",
  })
  cpSync(join(root, 'bin'), world.path('bin'), { recursive: true })
  const start = (...flags) =>
    spawnSync(process.execPath, [...flags, 'bin/outrigger.js'], { cwd: world.root, env: {}, encoding: 'utf8' })
  expect(start().status).toBe(7)
  const stderr = expect.stringMatching(/^Outrigger needs Node 22\.12 or later, this is 20\.1\.0.*\n$/)
  expect(start('-r', './old.cjs')).toMatchObject({ status: 1, stderr })
})

test('a run keeps its compiled code, and replaces a cache that was cut short', async () => {
  const world = await createWorld({
    'package.json': '{ "type": "module" }',
    'out/main/cli.cjs': 'exports.main = require("./core-12345678.cjs").main',
    'out/main/core-12345678.cjs': 'exports.main = ([, code]) => Number(code)',
  })
  cpSync(join(root, 'bin'), world.path('bin'), { recursive: true })
  const options = { cwd: world.root, env: { NODE_COMPILE_CACHE: world.outside } }
  const start = (...args) => spawnSync(process.execPath, ['bin/outrigger.js', ...args], options).status
  const caches = () => globSync(join(world.outside, '*', 'outrigger-core-*'))

  expect([start('run', '2'), start('undo', '0'), caches()]).toEqual([2, 0, []])
  expect(start('run', '0')).toBe(0)
  const [cache] = caches()
  const { ino, size } = statSync(cache)
  expect([start('run', '3'), start('run', '0'), statSync(cache).ino]).toEqual([3, 0, ino])
  truncateSync(cache, size - 16)
  expect([start('run', '0'), statSync(cache).size]).toEqual([0, size])
})

test.each([
  [[], /^A package for users needs Electron's own release .* holds 41\.1\.0;.*\n$/],
  [['--for-testing', '--linux', 'deb'], /^--for-testing makes only a folder/],
])('no package for users is made from a borrowed Electron, given %j', async (args, message) => {
  const world = await createWorld({ version: '41.1.0' })
  for (const name of ['electron', 'electron.exe', 'Electron.app/Contents/MacOS/Electron']) world.put(name, '')
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: world.root }
  const ended = spawnSync(process.execPath, ['scripts/package.js', ...args], { cwd: root, env, encoding: 'utf8' })
  expect(ended).toMatchObject({ status: 1, stderr: expect.stringMatching(message) })
})
