import { expect, test } from 'vitest'
import { textOf } from './support/model-server'
import { call, createWorld, edit, read, write } from './support/world'

const subagent = (task, more = {}) => call('subagent', { task, ...more })

/** Answers each agent by its task and by how many replies it has had, in whatever order they ask. */
function script(world, stepsFor) {
  const step = ({ request, ...context }) => {
    const task = textOf(request.messages.findLast(({ role }) => role === 'user'))
      .split('\n')
      .at(-1)
    const next = stepsFor(task)[request.messages.filter(({ role }) => role === 'assistant').length]
    return typeof next === 'function' ? next({ request, ...context }) : (next ?? { text: `Done with ${task}` })
  }
  world.server.push(...Array(200).fill(step))
}

test('eight sub-agents edit the same files with no edit lost, and one undo takes it all back', async () => {
  const numbers = [0, 1, 2, 3, 4, 5, 6, 7]
  const textWith = (word) => numbers.map((n) => `${word} ${n}\n`).join('')
  const world = await createWorld({ 'a.txt': textWith('old'), 'b.txt': textWith('old') })
  world.configure({ subagents: { parallel: 8 } })
  const allHaveRead = Promise.withResolvers()
  let readers = 0
  script(world, (task) => {
    if (!/^\d$/.test(task)) return [numbers.map((n) => subagent(`${n}`))]
    const edits = ['a.txt', 'b.txt'].map((path) => edit(path, `old ${task}`, `new ${task}`))
    const together = () => (++readers === 8 && allHaveRead.resolve(), allHaveRead.promise.then(() => edits))
    return [[read('a.txt'), read('b.txt')], together]
  })
  const { results, usage, changedFiles, conversation, entries } = await world.turn([])
  expect([world.text('a.txt'), world.text('b.txt')]).toEqual([textWith('new'), textWith('new')])
  expect(results).toEqual(numbers.map((n) => expect.stringContaining(`Done with ${n}`)))
  expect(changedFiles.sort()).toEqual(['a.txt', 'b.txt'])

  const core = await world.core()
  expect(usage.inputTokens).toBe(100 * (2 + 8 * 3))
  expect(Object.values(core.history.usageByTurn(conversation.id))).toEqual([usage])
  expect(core.conversations(conversation.projectId)).toHaveLength(1)
  expect((await world.cli(['undo'])).code).toBe(0)
  expect(world.text('a.txt') + world.text('b.txt')).toBe(textWith('old').repeat(2))

  const { conversationId } = entries.find(({ view }) => view?.kind === 'agent').view
  expect(core.entries(conversationId).length).toBeGreaterThan(4)
  core.history.delete(conversation.id)
  expect(core.entries(conversationId)).toEqual([])
})

test('three run at once, and Stop ends them and starts no other', async () => {
  const world = await createWorld()
  const stop = new AbortController()
  let started = 0
  const hang = ({ closed }) => (++started === 3 && stop.abort(), closed)
  script(world, (task) => (task === 'wait' ? [hang] : [Array(5).fill(subagent('wait'))]))
  const { reason, events, entries } = await world.turn([], { signal: stop.signal })
  expect(reason).toBe('stopped')
  expect(events.filter(({ event }) => event?.type === 'turn_start')).toHaveLength(3)
  expect(entries.filter(({ view }) => view?.kind === 'agent')).toHaveLength(3)
})

test('they go two levels deep, and stop at their step limit', async () => {
  const world = await createWorld({ 'a.txt': 'a' })
  world.configure({ subagents: { maxSteps: 3 } })
  const steps = { one: [subagent('two')], two: [subagent('three')], loop: Array(9).fill(read('a.txt')) }
  script(world, (task) => steps[task] ?? [subagent('one'), subagent('loop')])
  const { last } = await world.turn([])
  expect(world.server.results[0]).toMatch(/^Error:.*two levels/)
  expect(last).toMatch(/^Error:.*3 steps/)
})

test("a user's own kind has its prompt, mode and model, and questions come under its name", async () => {
  const world = await createWorld({
    '.outrigger/agents/scout.md': '\ufeff---\r\nmode: ask\r\nmodel: test/small\r\n---\r\nLook closely.\r\n',
    '.outrigger/agents/leak.md': '---\nmodel: elsewhere/big\n---\nGo.\n',
    '.outrigger/agents/odd.md': '---\nmode: root\n---\nGo.\n',
  })
  const calls = [subagent('a', { agent: 'scout', mode: 'code' }), subagent('b'), subagent('c', { agent: 'leak' })]
  script(world, (task) => (task.length === 1 ? [write(task, 'x')] : calls))
  const { questions, refusals, last, entries } = await world.turn([], { ask: () => ({ allow: true }) })
  expect(world.server.requests[1]).toMatchObject({ model: 'small' })
  expect(textOf(world.server.requests[1].messages[0])).toContain('Look closely.')
  expect(refusals).toHaveLength(1)
  expect(questions).toMatchObject([{ kind: 'review', from: 'b' }])
  expect(last).toMatch(/^Error:.*provider/)
  expect(entries.find(({ type }) => type === 'notice').text.key).toBe('agent.badMode')
})
