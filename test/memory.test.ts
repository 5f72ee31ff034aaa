import fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { holdsCredential } from '../src/main/policy/credentials'
import { call, createWorld, write } from './support/world'

const note = (text, options = {}) => call('memory_note', { text, ...options })
const wake = call('memory_wake')

test('a repeat is not stored, a near duplicate is named, and a correction keeps its id and history', async () => {
  const world = await createWorld()
  const { results, conversation } = await world.turn([
    note('The port is 3000.'),
    note('the port is  3000'),
    note('The port is 4000.'),
    note('The port is 5000.', { replaces: 'mem-1' }),
    note('Use the token ghp_' + 'a1B2'.repeat(9)),
    note('x', { replaces: 'mem-99' }),
  ])
  expect(results[1]).toMatch(/^mem-1 already/)
  expect(results[2]).toMatch(/mem-2.*near duplicate of mem-1/)
  expect(results.slice(4)).toEqual([expect.stringMatching(/^Error:.*key/), expect.stringMatching(/^Error:.*mem-99/)])
  const { notes } = await world.core()
  expect(notes.find('mem-1')).toMatchObject({
    conversationId: conversation.id,
    earlier: [{ text: 'The port is 3000.' }],
  })
  expect(notes.change('mem-1', { action: 'takeBack', text: 'The port is 5000.' }).text).toBe('The port is 3000.')
  expect(notes.change('mem-2', { action: 'takeBack', text: 'The port is 4000.' }).forgotten).toBe(true)
})

test('a correction that changes nothing offers nothing to take back, and a note is recalled by its id', async () => {
  const world = await createWorld()
  const { results } = await world.turn([
    note('Steps:\nmem-9 is next'),
    note('Steps:\nmem-9 is next', { replaces: 'mem-1' }),
    call('memory_recall', { query: 'mem-1' }),
  ])
  expect(results[1]).toMatch(/^mem-1 already/)
  expect(results[2]).toMatch(/^mem-1 .*Steps:\n {2}mem-9 is next$/)
})

test('a long note hides no short one at waking', async () => {
  const world = await createWorld()
  const { notes, openProject } = await world.core()
  const { id } = openProject(world.root)
  for (let n = 1; n <= 200; n++) notes.add(`Fact ${n} is about module m${n} and how it is built.`, id)
  notes.add('Prefers tabs.')
  notes.add('Long. '.repeat(300))
  expect(notes.waking(id)).toContain('Prefers tabs.')
})

test('memory follows a move to a path that was opened before', async () => {
  const world = await createWorld()
  const { notes, openProject } = await world.core()
  notes.add('Deploy on blue.', openProject(world.root).id)
  openProject(world.outside)
  fs.rmdirSync(world.outside)
  fs.renameSync(world.root, world.outside)
  expect(notes.waking(openProject(world.outside).id)).toContain('Deploy on blue.')
})

test('every change to a global note asks', async () => {
  const world = await createWorld()
  ;(await world.core()).notes.add('Prefers tabs.')
  const { results } = await world.turn(
    [
      note('Prefers vim.', { scope: 'global' }),
      note('Prefers spaces.', { replaces: 'mem-1' }),
      call('memory_compress', { ids: ['mem-1'], summary: 'Spaces.' }),
      call('memory_forget', { id: 'mem-1' }),
      wake,
    ],
    { yes: false },
  )
  for (const result of results.slice(0, 4)) expect(result).toMatch(/^Denied:/)
  expect(results[4]).toContain('Prefers tabs.')
})

test('waking keeps its budget, counts the rest, and shows summaries until a note under them is forgotten', async () => {
  const world = await createWorld()
  const core = await world.core()
  const { id } = core.openProject(world.root)
  for (let n = 1; n <= 500; n++) core.notes.add(`Fact ${n} is about module m${n} and how it is built.`, id)
  core.notes.add('Prefers tabs.')
  core.notes.change('mem-7', { action: 'pin', pinned: true })
  const waking = core.notes.waking(id)
  expect(waking.length).toBeLessThanOrEqual(8000)
  for (const text of ['Fact 500 ', 'Fact 7 ', 'Prefers tabs.']) expect(waking).toContain(text)
  expect(Number(/Not shown: (\d+)/.exec(waking)[1]) + waking.match(/^mem-/gm).length).toBe(501)

  const { results } = await world.turn([
    call('memory_compress', { ids: ['mem-1', 'mem-2'], summary: 'Early modules.' }),
    call('memory_compress', { ids: ['mem-502', 'mem-3'], summary: 'All the beginnings.' }),
    wake,
    call('memory_zoom', { id: 'mem-502' }),
    call('memory_forget', { id: 'mem-1' }),
    wake,
    call('memory_zoom', { id: 'older' }),
  ])
  expect(JSON.stringify(world.server.requests[0].messages)).toContain(JSON.stringify(waking).slice(1, -1))
  expect(results[2]).toContain('All the beginnings.')
  expect(results[2]).not.toContain('Early modules.')
  expect(results[3]).toMatch(/Fact 1 .*\n.*Fact 2 /)
  expect(results[4]).toContain('2 summaries')
  expect(results[5]).not.toMatch(/beginnings|Early/)
  expect(Number(/Not shown: (\d+)/.exec(results[5])[1]) + results[5].match(/^mem-/gm).length).toBe(500)
  expect(results[6]).toMatch(/^mem-2 /)
})

test('memory follows a move and is shared by worktrees, but not by a copy, and trust stays behind', async () => {
  const world = await createWorld({ 'a.txt': 'a\n', '.outrigger/settings.json': '{ "theme": "dark" }' })
  world.git('init')
  world.git('add', '.')
  world.git('commit', '-m', 'First')
  const core = await world.core()
  core.setTrust(world.root, core.settings(world.root).offer.digest)
  await world.turn([note('Deploy on blue.'), write('new.txt', 'new\n')])
  const [tree, copy, moved, far] = ['tree', 'copy', 'moved', 'far'].map((name) => join(world.base, name))
  const knows = (folder) => core.notes.waking(core.openProject(folder).id).includes('Deploy on blue.')

  world.git('worktree', 'add', tree)
  expect(knows(tree)).toBe(true)
  fs.cpSync(world.root, copy, { recursive: true })
  expect(knows(copy)).toBe(false)

  fs.renameSync(world.root, moved)
  expect(knows(moved)).toBe(true)
  expect(core.settings(moved).offer.trusted).toBe(false)
  expect((await world.cli(['undo'], { cwd: moved })).code).toBe(0)
  expect(fs.existsSync(join(moved, 'new.txt'))).toBe(false)

  fs.cpSync(moved, far, { recursive: true })
  fs.rmSync(moved, { recursive: true })
  expect(knows(far)).toBe(true)
})

test('notes are exported and imported whole, also from a file with a BOM', async () => {
  const world = await createWorld()
  const { notes, openProject } = await world.core()
  const [here, there] = [world.root, world.outside].map((root) => openProject(root).id)
  notes.add('Prefers tabs.')
  notes.change(notes.add('请修复 login', here).id, { action: 'pin', pinned: true })
  expect(notes.import(Buffer.from(`\ufeff${notes.export(here)}`), there)).toEqual({ added: 1, skipped: 1 })
  expect(notes.export(there)).toBe(notes.export(here))
  const earlier = [{ text: 'The password is hunter22', until: 1 }]
  notes.import(Buffer.from(JSON.stringify({ notes: [{ text: 'Ask for it.', earlier }] })), there)
  expect(notes.export(there)).not.toContain('hunter22')
  expect(() => notes.import(Buffer.from('[1]'), there)).toThrow(/not a file of notes/)
})

test('several processes note at once and lose nothing', async () => {
  const world = await createWorld()
  let batch = 0
  const step = ({ request }) =>
    request.messages.at(-1).role === 'tool'
      ? { text: 'Done.' }
      : Array.from({ length: 25 }, () => note(`Fact ${batch++}.`))
  world.server.push(...Array(8).fill(step))
  const runs = await Promise.all([1, 2, 3, 4].map(() => world.cli(['run', 'Note.'])))
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0])
  const core = await world.core()
  expect(JSON.parse(core.notes.export(core.openProject(world.root).id)).notes).toHaveLength(100)
})

test('a secret is told from a mention of one', () => {
  const secrets = [
    'sk-' + 'ant-api03-' + 'x7'.repeat(20),
    'AKIA' + 'ABCD2345EFGH6789',
    'the password is hunter22',
    'API_KEY=' + '9f'.repeat(16),
    'The deploy token for the staging server is ' + '9f3a'.repeat(8),
    'Use the secret key ' + '9f3a'.repeat(8) + ' here',
    'postgres://app:' + 's3cret@db/main',
  ]
  const mentions = [
    'The token is read from GITHUB_TOKEN.',
    'The key is in config/keys/2024-signing.pem',
    'Fixed in commit ' + '9f'.repeat(20),
    'Use task-queue-worker-version-2-final for jobs',
    'The cache key is build-artifacts-v2-linux-x64',
    'The sort key is created_at_2024_partition',
    'Fixed the token refresh in ' + '9f'.repeat(20),
    'The password is $DB_PASSWORD_2',
  ]
  expect(secrets.filter(holdsCredential)).toEqual(secrets)
  expect(mentions.filter(holdsCredential)).toEqual([])
})
