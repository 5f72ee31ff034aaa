import { describe, expect, test, vi } from 'vitest'
import { holdsCall } from '../src/main/agent/follow-up'
import { toolchainOf } from '../src/main/workspace/toolchain'
import { call, createWorld, read, shell, write } from './support/world'

const says = (content, finish = 'stop') => ({ deltas: [{ content }], finish })
const thinks = { deltas: [{ reasoning_content: 'Hmm.' }], finish: 'length' }
const todo = (status, id = '1') => call('todo_update', { todos: [{ id, content: `Item ${id}`, status }] })
const reminders = ({ entries }) => entries.filter(({ type }) => type === 'reminder').map(({ title }) => title.key)
const notices = ({ entries }) => entries.filter(({ type }) => type === 'notice').map(({ text }) => text)
const lastSent = ({ server }) => JSON.stringify(server.requests.at(-1).messages)
const AS_TEXT = '<tool_call>{"name": "write_file", "arguments": {"path": "a", "content": ""}}</tool_call>'

describe('a reply that does not end the work', () => {
  test.for([
    ['empty', says(' ')],
    ['onlyReasoning', thinks],
    ['cutOff', says('and so on', 'length')],
    ['callAsText', says(AS_TEXT)],
  ])('is followed up, and then fails the turn: %s', async ([flaw, reply]) => {
    const world = await createWorld()
    const mended = await world.turn([reply, reply, reply, write('b', ''), reply, { text: 'Ready.' }])
    expect(mended.reason).toBe('done')
    const failed = await world.turn([reply, reply, reply, reply])
    expect([failed.reason, notices(failed).at(-1).key]).toEqual(['error', `turn.unfinished.${flaw}`])
    expect(world.tree()).toEqual(['b'])
  })

  test('the pieces of a cut-off answer are one answer', async () => {
    const world = await createWorld()
    expect((await world.turn([says('One, t', 'length'), thinks, says('wo.')])).answer).toBe('One, two.')
    expect((await world.turn([says('I will', 'length'), write('a', ''), says('Written.')])).answer).toBe('Written.')
  })

  test('a cut-off reply is known by the names that other servers have for it', async () => {
    const world = await createWorld()
    expect((await world.turn([says('a', 'model_length'), says('b', 'max_tokens'), says('c')])).answer).toBe('abc')
  })

  test('a call written as text may have another agent’s name', async () => {
    const world = await createWorld()
    const turn = await world.turn([says('{"name": "Bash", "arguments": {"command": "ls"}}'), says('{"name": "bash"}')])
    expect([turn.answer, reminders(turn)]).toEqual(['{"name": "bash"}', ['reminder.callAsText']])
  })

  test('a model that denies having tools is reminded once, unless it has tried', async () => {
    const world = await createWorld()
    const denial = { text: "I don't have access to your files, so please paste them." }
    expect(reminders(await world.turn([denial, denial]))).toEqual(['reminder.tools'])
    expect(reminders(await world.turn([read('a'), denial]))).toEqual([])
  })

  test('a sub-agent that says nothing has failed', async () => {
    const world = await createWorld()
    const { last } = await world.turn([call('subagent', { task: 'Look.' }), ...Array(4).fill(says(''))])
    expect(last).toMatch(/^Error: The sub-agent did not finish/)
  })

  test.for([
    [true, AS_TEXT],
    [true, 'I will look.\n<function=read_file>\n<parameter=path>a</parameter>\n</function>'],
    [true, '[TOOL_CALLS]read_file[ARGS]{"path":"a"}'],
    [true, '{"name": "read_file", "parameters": {"path": "a"}}\nThat reads it.'],
    [true, 'Now:\n```json\n{\n  "arguments": {},\n  "name": "read_file"\n}\n```'],
    [true, '[read_file(path="a")]'],
    [true, '<read_file>\n<path>a</path>\n</read_file>'],
    [true, '```json\n{"name": "read_file", "arguments": {"path": "a"}}\n```\nThat reads it.'],
    [true, 'Let\'s read it:\n\n```json\n{"name": "read_file", "arguments": {}}\n```\n\nThat will show it.'],
    [false, 'A call looks so:\n\n```json\n{"name": "read_file", "arguments": {}}\n```\n\nThat is all.'],
    [false, `1. It is written so:\n    \`\`\`\n    ${AS_TEXT}\n    \`\`\`\n2. That is all.`],
    [false, 'The parser looks for `<tool_call>{` and <tool_call> tags.'],
    [false, `It is written so:\n\`\`\`\n${AS_TEXT}\n\`\`\`\nThat is all.`],
    [false, '{"name": "kite", "version": "1.0.0"}'],
    [false, 'read_file (the tool) failed, so I stopped.'],
  ])('a call written as text is told from an answer: %s, %j', ([expected, text]) => {
    expect(holdsCall(text, ['read_file', 'write_file'])).toBe(expected)
  })
})

test('a stop in the middle of an item is questioned once, and only in a turn that set it', async () => {
  const world = await createWorld()
  const first = await world.turn([todo('pending', '2'), todo('in_progress'), { text: 'Hm.' }, { text: 'Stuck.' }])
  expect([first.reason, first.answer, reminders(first)]).toEqual(['done', 'Stuck.', ['reminder.todos']])
  expect(notices(first)).toEqual([{ key: 'turn.openTodos', values: { items: 'Item 2; Item 1' } }])
  expect(reminders(await world.turn([todo('pending', '3')], { in: first.conversation }))).toEqual([])
  expect(reminders(await world.turn([todo('in_progress')], { in: first.conversation }))).toEqual(['reminder.todos'])
})

describe('repetition', () => {
  test.for([
    ['a successful call', [read('a')]],
    ['a failing call', [read('missing')]],
    ['two calls in turn', [read('a'), call('list_files')]],
  ])('is named, and then ends the turn: %s', async ([, cycle]) => {
    const world = await createWorld({ a: 'a\n' })
    const turn = await world.turn(Array(15).fill(cycle).flat())
    expect(reminders(turn)).toContain('reminder.repeating')
    expect([turn.reason, notices(turn).at(-1).key]).toEqual(['error', 'turn.repeating'])
  })

  test('polling is known in another agent’s spelling, and not by a word in some other call', async () => {
    const world = await createWorld({ 'sleep.c': 'a\n' })
    const polls = Array(4).fill(call('write_stdin', { session_id: 1, chars: '', yield_time_ms: 0 }))
    const first = await world.turn([shell('sleep 60', { background: true }), ...polls])
    expect(reminders(first)).toEqual([])
    const second = await world.turn(Array(4).fill(read('sleep.c')), { in: first.conversation })
    expect(reminders(second)).toEqual(['reminder.repeating'])
  })

  test('polling, and the same call between new ones, are none', async () => {
    const world = await createWorld({ a: 'a\n' })
    const poll = call('command_session', { id: 'cmd-1', action: 'read' })
    const work = Array.from({ length: 11 }, (_, n) => [write(`${n}`, ''), read('a')]).flat()
    const turn = await world.turn([shell('sleep 60', { background: true }), ...Array(12).fill(poll), ...work])
    expect([turn.reason, reminders(turn)]).toEqual(['done', []])
  })
})

test('the end of a background command is reported once, at the next step', async () => {
  const world = await createWorld()
  const start = shell('until [ -e go ]; do sleep 0.02; done; echo bro""ken; exit 9', { background: true })
  const turn = await world.turn([start, shell('touch go; sleep 0.5'), call('list_files')])
  expect(reminders(turn)).toEqual(['reminder.commandEnded'])
  expect(lastSent(world)).toContain('broken')
})

describe('compaction', () => {
  const SKILL = `---\nname: style\ndescription: House style.\n---\n${'Rule. '.repeat(200)}Last rule.`

  test('keeps the skill, the running commands and the verdicts, however often it comes', async () => {
    const world = await createWorld({ '.agents/skills/style/SKILL.md': SKILL })
    const { conversation } = await world.turn([
      call('read_skill', { name: 'style' }),
      shell('sleep 60', { background: true }),
      shell('seq 900; echo "3 fail""ed"; false'),
    ])
    for (const round of [1, 2]) {
      await world.turn([{ text: 'Notes.' }], { in: conversation, text: '/compact' })
      await world.turn([], { in: conversation })
      for (const kept of ['Last rule.', 'cmd-1', '3 failed']) expect(lastSent(world), `round ${round}`).toContain(kept)
      expect(lastSent(world)).not.toContain('\\n450\\n')
    }
  })

  test('an empty or cut-off summary is asked for again, and never replaces the history', async () => {
    const world = await createWorld()
    const { conversation } = await world.turn([{ text: 'The finding.' }])
    const compact = (...replies) => world.turn(replies, { in: conversation, text: '/compact' })
    expect((await compact(says(''), says('Half', 'length'), thinks)).reason).toBe('error')
    await world.turn([], { in: conversation })
    expect(lastSent(world)).toContain('The finding.')
    const { entries } = await compact(says('Half', 'length'), says('Whole notes.'))
    expect(entries.at(-1).summary).toContain('Whole notes.')
  })
})

describe('the state of the project', () => {
  test('names no secret file, however many are uncommitted', async () => {
    const secrets = Array.from({ length: 30 }, (_, number) => [`.env.stage${number}`, 'KEY=1'])
    const world = await createWorld(Object.fromEntries(secrets))
    world.sh('git init -q')
    const { entries } = await world.turn([])
    expect(entries[0].text).toContain('not yours to discard: 6 more')
  })

  test('is told once, without secrets or running a filter, and again with the date on a later day', async ({
    onTestFinished,
  }) => {
    const world = await createWorld({ 'a.txt': 'a', '.gitattributes': '* filter=mine', 'yarn.lock': '' })
    world.put('package.json', '\ufeff{"scripts": {"test": "vitest"}}')
    world.sh('git init -qb topic; git add .; git commit -qm one; git config filter.mine.clean "touch ran; cat"')
    world.put('a.txt', 'b')
    world.put('.env', 'KEY=1')
    const { conversation, entries } = await world.turn([])
    expect(entries[0].text.split('\n').slice(1, -1)).toEqual([
      'Git branch: topic',
      'Uncommitted, and not yours to discard: "a.txt"',
      'Package manager: yarn',
      'Tests: yarn test',
    ])
    expect(world.tree()).not.toContain('ran')
    expect((await world.turn([], { in: conversation })).entries[0].type).toBe('user')

    const before = world.server.requests.at(-1).messages
    vi.setSystemTime(new Date(2099, 4, 6, 12))
    onTestFinished(() => vi.useRealTimers())
    await world.turn([], { in: conversation })
    expect(lastSent(world)).toContain('Today is 2099-05-06.')
    expect(world.server.requests.at(-1).messages.slice(0, before.length)).toEqual(before)
  })

  test('a package of a monorepo has the tools of its repository', async () => {
    const world = await createWorld({
      '.git/HEAD': '',
      'pnpm-lock.yaml': '',
      '.venv/pyvenv.cfg': '',
      'app/package.json': '{"scripts": {"test": "echo \\"Error: no test specified\\""}}',
      'app/pytest.ini': '',
    })
    const { packageManagers, python, test } = toolchainOf(world.path('app'))
    expect([packageManagers, test]).toEqual([['pnpm'], [`${python} -m pytest`]])
    expect(python).toMatch(/^\.\.\/\.venv\//)
  })
})
