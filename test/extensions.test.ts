import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { say } from '../src/shared/i18n'
import { EXAMPLE } from './support/example'
import { textOf } from './support/model-server'
import { call, createWorld, write } from './support/world'

const install = (world, name, source) => world.put(join(world.home, 'extensions', `${name}.ts`), source)
const withTool = (fields) =>
  `import { z } from 'zod'\nexport default { tools: [{ name: 'mine', description: '', schema: z.object({}), ${fields} }] }`
const notices = ({ entries }) => entries.filter(({ type }) => type === 'notice').map(({ text }) => say(text))

test("the manual's example works through the built command line, and is undone", async () => {
  const world = await createWorld({ 'a.js': 'one  \r\n' })
  install(world, 'headers', `\ufeff${EXAMPLE.replaceAll('\n', '\r\n')}`)
  world.server.push(call('add_header', { path: 'a.js' }), write('vendor/x', 'x'))
  expect((await world.cli(['run', '--yes', '/headers lib'])).code).toBe(0)
  const [system, user] = world.server.requests[0].messages.map(textOf)
  expect(system).toContain('from add_header')
  expect(user).toBe('Add headers under lib.')
  expect(world.text('a.js')).toBe('// SPDX-License-Identifier: MIT\r\none\r\n')
  expect(world.server.results).toEqual([
    expect.stringContaining('headers changed a.js'),
    expect.stringMatching(/^Denied:.*generated/),
  ])
  await world.cli(['undo'])
  expect(world.text('a.js')).toBe('one  \r\n')
})

test('the example passes a strict type check against the exported types, and a wrong one does not', async () => {
  const world = await createWorld({ 'good.mts': EXAMPLE, 'bad.mts': EXAMPLE.replace("'nothing'", "'anything'") })
  const app = resolve(import.meta.dirname, '..')
  fs.mkdirSync(world.path('node_modules'))
  fs.symlinkSync(app, world.path('node_modules/outrigger'), 'junction')
  const options = [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--typeRoots',
    join(app, 'node_modules/@types'),
    '--types',
    'node',
  ]
  const tsc = join(app, 'node_modules/typescript-7/bin/tsc')
  const { stdout } = spawnSync(process.execPath, [tsc, ...options, 'good.mts', 'bad.mts'], {
    cwd: world.root,
    encoding: 'utf8',
  })
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^bad\.mts.*anything/)])
})

test("a project's extension loads only while it is trusted", async () => {
  const source = withTool("needs: () => [], run: () => ({ text: 'ran' })")
  const world = await createWorld({ '.outrigger/extensions/a.ts': source })
  const use = async () => (await world.turn([call('mine')], { yes: false })).last
  expect(await use()).toMatch(/no tool named/)
  await world.cli(['trust'])
  expect(await use()).toBe('ran')
  world.put('.outrigger/extensions/a.ts', `${source}\n// Changed.`)
  expect(await use()).toMatch(/no tool named/)
})

test("an extension's own node_modules is one line of what is trusted, and each of its files counts", async () => {
  const installed = '.outrigger/extensions/a/node_modules/'
  const world = await createWorld({
    '.outrigger/extensions/a/index.ts': withTool("needs: () => [], run: () => ({ text: 'ran' })"),
    [`${installed}tool/bin/run.sh`]: 'true',
  })
  const core = await world.core()
  const offer = () => core.settings(world.root).offer
  expect(offer().files).toEqual(['.outrigger/extensions/a/index.ts', installed])
  core.setTrust(world.root, offer().digest)
  world.put(`${installed}tool/bin/run.sh`, 'true')
  expect(offer().trusted).toBe(true)
  world.put(`${installed}tool/bin/run.sh`, 'false')
  expect(offer().trusted).toBe(false)
})

test('an extension in a folder is loaded again when a file that it imports changes', async () => {
  const world = await createWorld()
  install(
    world,
    'kit/index',
    `import { text } from './lib/words'\n${withTool('needs: () => [], run: () => ({ text })')}`,
  )
  for (const text of ['before', 'after the change']) {
    install(world, 'kit/lib/words', `export const text = '${text}'`)
    expect((await world.turn([call('mine')])).last).toBe(text)
  }
})

test('one that is broken or throws is named, and the rest goes on', async () => {
  const world = await createWorld()
  install(world, 'syntax', 'export default {')
  install(world, 'shape', 'export default { hook: {} }')
  install(world, 'clash', withTool('run() {}').replace('mine', 'read_file'))
  install(world, 'thrower', withTool("run() { throw new Error('boom') }"))
  install(
    world,
    'hooks',
    "const f = () => { throw new Error('bang') }\nexport default { hooks: { afterCommit: f, turnEnd: f } }",
  )
  const turn = await world.turn([write('a.txt', 'a'), call('mine')])
  expect(turn).toMatchObject({
    reason: 'done',
    changedFiles: ['a.txt'],
    last: 'Error: The extension thrower failed: boom',
  })
  expect(notices(turn)).toEqual(
    [/shape\.ts.*hook/, /syntax\.ts/, /read_file.*clash\.ts/, ...Array(2).fill(/hooks failed: bang/)].map((text) =>
      expect.stringMatching(text),
    ),
  )
})

test('a beforeCall hook that throws refuses the call', async () => {
  const world = await createWorld()
  install(world, 'guard', "export default { hooks: { beforeCall() { throw new Error('bang') } } }")
  const turn = await world.turn([write('a.txt', 'a')])
  expect(turn.last).toMatch(/^Denied: The extension guard failed: bang\. .*Correct the extension guard, or remove it/)
  expect(world.tree()).toEqual([])
})

test.each([
  ['asks without needs', "run: () => ({ text: 'ran' })", /^Denied:/],
  [
    'has its changes judged',
    "needs: () => [], run: (_, { files }) => ({ text: '', ...files.create('m', 'x') })",
    /^Denied:.*cwdWriteFile/,
  ],
  [
    'has its reads judged',
    "needs: () => [], run: async (_, { files }) => ({ text: await files.text('.env') })",
    /^Denied:/,
  ],
  [
    'runs no undeclared command',
    "needs: () => [], run: (_, { commands }) => commands.run({ command: 'touch m' })",
    /^Error:.*declare/,
  ],
])('a tool %s', async (_, fields, result) => {
  const world = await createWorld({ '.env': 'hush' })
  install(world, 'a', withTool(fields))
  expect((await world.turn([call('mine')], { yes: false })).last).toMatch(result)
  expect(world.tree()).toEqual(['.env'])
})

test("a hook's change is judged by the mode and the settings", async () => {
  const world = await createWorld()
  install(world, 'a', "export default { hooks: { turnEnd: (_, { files }) => files.create('m', 'x') } }")
  for (const request of [{ mode: 'ask' }, { yes: false }])
    expect((await world.turn([], request)).refusals).toHaveLength(1)
  expect(world.tree()).toEqual([])
  expect((await world.turn([])).changedFiles).toEqual(['m'])
})

test('Stop ends a tool that never does', async () => {
  const world = await createWorld()
  install(world, 'a', withTool('run: () => new Promise(() => globalThis.stopTheTurn())'))
  const stop = new AbortController()
  globalThis.stopTheTurn = () => stop.abort()
  expect((await world.turn([call('mine')], { signal: stop.signal })).reason).toBe('stopped')
})

test('changes that are no change set are an error, not a silent success', async () => {
  const world = await createWorld()
  install(world, 'odd', withTool("run: async (_, { files }) => ({ text: '', changes: await files.create('a', 'a') })"))
  expect((await world.turn([call('mine', {})])).last).toMatch(/^Error:.*odd.*change set/)
})
