import fs from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { openCore } from '../src/main/app'
import { createWorld, edit, read, shell, write } from './support/world'

const accept = () => ({ allow: true })

describe('questions', () => {
  test('an edit is written only after its review, which is its only question', async () => {
    const world = await createWorld({ 'a.txt': 'one\n' })
    const during = []
    const ask = () => (during.push(world.text('a.txt')), accept())
    const { questions, changedFiles } = await world.turn([read('a.txt'), edit('a.txt', 'one', 'two')], { ask })
    expect(during).toEqual(['one\n'])
    expect(questions).toMatchObject([{ kind: 'review', files: [{ path: 'a.txt', added: 1, removed: 1 }] }])
    expect([world.text('a.txt'), changedFiles]).toEqual(['two\n', ['a.txt']])
  })

  test('an edit outside the project asks once, and a failed one asks before it quotes the file', async () => {
    const world = await createWorld({ '../outside/a.txt': 'private words\n' })
    const made = await world.turn([edit('../outside/a.txt', 'words', 'text')], { ask: accept })
    expect(made.questions.map(({ kind, reasons }) => [kind, reasons.length])).toEqual([['review', 2]])
    const missed = await world.turn([edit('../outside/a.txt', 'private thing', 'x')], { ask: () => ({ allow: false }) })
    expect(missed.last).toMatch(/^Denied:/)
    expect(missed.last).not.toContain('private text')
  })

  test('a rejected new file leaves nothing, and the model gets the note', async () => {
    const world = await createWorld()
    const { last, refusals } = await world.turn([write('new/dir/a.txt', 'a')], {
      ask: () => ({ allow: false, note: 'Use lib/.' }),
    })
    expect(world.tree()).toEqual([])
    expect(last).toMatch(/^Denied:.*Use lib\/\./)
    expect(refusals).toHaveLength(1)
  })

  test('consecutive edits share one review, and each has its own result', async () => {
    const world = await createWorld({ 'a.txt': 'one\n' })
    const reply = [
      edit('a.txt', 'one', 'two'),
      edit('a.txt', 'absent', 'x'),
      edit('a.txt', 'two', 'three'),
      write('b.txt', 'b'),
    ]
    const { questions, results } = await world.turn([reply], { ask: accept })
    expect(questions.map(({ files }) => files.map(({ path }) => path))).toEqual([['a.txt', 'b.txt']])
    expect(results.map((text) => text.split(' ')[0])).toEqual(['Edited', 'Error:', 'Edited', 'Created'])
    expect(world.text('a.txt')).toBe('three\n')
  })

  test('a command runs only once it is allowed', async () => {
    const world = await createWorld()
    const answers = [{ allow: false }, { allow: true }]
    const { questions } = await world.turn([shell('echo 1 > no'), shell('echo 1 > yes')], {
      ask: () => answers.shift(),
    })
    expect(questions[0].subject).toMatchObject({ kind: 'command', command: 'echo 1 > no', cwd: '.' })
    expect(world.tree()).toEqual(['yes'])
  })
})

describe('conversations', () => {
  test('a stop during a review writes nothing, and the conversation goes on', async () => {
    const world = await createWorld()
    const stop = new AbortController()
    const ask = (_, signal) => (stop.abort(), signal.throwIfAborted())
    const stopped = await world.turn([[write('a.txt', 'a'), shell('echo 1 > b')]], { ask, signal: stop.signal })
    expect([stopped.reason, world.tree()]).toEqual(['stopped', []])
    expect(stopped.results).toEqual(Array(2).fill(expect.stringContaining('interrupted')))
    expect((await world.turn([{ text: 'Still here.' }], { in: stopped.conversation })).answer).toBe('Still here.')
  })

  test('text streamed before a failure is kept, and a retry does not end on it', async () => {
    const world = await createWorld()
    const failed = await world.turn([{ deltas: [{ content: 'Half an' }], drop: true }])
    expect(failed.entries.map(({ type }) => type)).toEqual(['user', 'reply', 'notice'])
    await world.turn([], { in: failed.conversation, text: undefined })
    expect(world.server.requests.at(-1).messages.at(-1).role).toBe('user')
  })

  test('a running conversation takes no second turn', async () => {
    const world = await createWorld()
    const core = await world.core()
    let second
    const during = async () => {
      second = await world
        .turn([], { in: core.conversations(core.openProject(world.root).id)[0] })
        .catch((error) => error)
    }
    await world.turn([during])
    expect(second.message).toMatch(/already running/)
  })

  test('a turn that cannot start stores nothing', async () => {
    const world = await createWorld()
    world.configure({ model: undefined, providers: {} })
    await expect(world.turn([])).rejects.toThrow(/model/)
    const core = await world.core()
    expect(core.conversations(core.openProject(world.root).id)).toEqual([])
  })

  test('the system prompt holds the guidance of the offered tools, and later requests extend earlier ones', async () => {
    const world = await createWorld({ 'a.txt': 'one\n' })
    const { conversation } = await world.turn([read('a.txt')])
    await world.turn([], { in: conversation })
    const [first, , last] = world.server.requests
    expect(first.messages[0].content).toContain('Change existing files with apply_diff')
    expect(last.messages.slice(0, first.messages.length)).toEqual(first.messages)
    expect(last.tools).toEqual(first.tools)
  })
})

test('the database is in WAL mode, and one from a newer release is refused untouched', async () => {
  const { home } = await createWorld()
  await (await openCore(home)).close()
  const file = join(home, 'outrigger.db')
  const database = new Sqlite(file)
  expect(database.pragma('journal_mode', { simple: true })).toBe('wal')
  database.pragma('user_version = 999')
  database.close()
  const before = fs.readFileSync(file)
  await expect(openCore(home)).rejects.toThrow(/newer Outrigger/)
  expect(fs.readFileSync(file).equals(before)).toBe(true)
})
