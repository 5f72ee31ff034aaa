// What a conversation does is the same in every front end.
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { textOf } from './support/model-server'
import { createWorld, read, shell } from './support/world'

const lastMessages = (world) => world.server.requests.map(({ messages }) => textOf(messages.at(-1)))

test('a prompt file is expanded on the command line, and in a message sent during a turn', async () => {
  const world = await createWorld({ a: 'a', '.outrigger/prompts/explain.md': 'Explain $ARGUMENTS.\n' })
  await world.cli(['run', '/explain a.ts'])
  const { turns } = await world.core()
  await world.turn([async () => void (await turns.steer(turns.running()[0], { text: '/explain b.ts' })), read('a')], {
    text: '/other',
  })
  expect(lastMessages(world)).toEqual(['Explain a.ts.', expect.stringMatching(/\/other$/), 'Explain b.ts.'])
})

test('a chosen model and effort stay with their conversation and its forks, and change no other', async () => {
  const world = await createWorld()
  const { history, conversation: find } = await world.core()
  const { conversation, entries } = await world.turn([], { model: 'test/small', effort: 'high' })
  await world.cli(['run', '--continue', 'Go on.'])
  await world.turn([])
  expect(find(history.fork(conversation.id, entries.at(-1).id))).toMatchObject({ model: 'test/small', effort: 'high' })
  history.update(conversation.id, { model: null, effort: null })
  await world.turn([], { in: conversation })
  expect(world.server.requests.map(({ model, reasoning_effort }) => [model, reasoning_effort])).toEqual([
    ['small', 'high'],
    ['small', 'high'],
    ['model', undefined],
    ['model', undefined],
  ])
})

test('a crash while extensions load does not lose the message', async () => {
  const world = await createWorld()
  const extension = join(world.home, 'extensions/slow.ts')
  world.put(
    extension,
    `import fs from 'node:fs'\nfs.writeFileSync('loading', '')\nawait new Promise((go) => setTimeout(go, 60_000))`,
  )
  const { child, done } = world.start(['run', 'Mind the quince.'])
  await vi.waitUntil(() => fs.existsSync(world.path('loading')), { timeout: 30_000 })
  child.kill('SIGKILL')
  await done
  fs.rmSync(extension)
  await world.cli(['run', '--continue', 'Go on.'])
  expect(JSON.stringify(world.server.requests[0].messages)).toContain('Mind the quince.')
})

test('an open question is a record that anyone can answer by its id, once', async () => {
  const world = await createWorld()
  const { turns } = await world.core()
  const running = world.turn([shell('touch made')], { answers: 'questions', yes: false })
  const { id } = await vi.waitUntil(() => turns.live(turns.running()[0])?.questions[0], { timeout: 30_000 })
  expect(turns.activity(() => true)).toBe('waiting')
  turns.answer(id, { allow: true })
  turns.answer(id, { allow: false })
  expect([(await running).refusals, world.tree()]).toEqual([[], ['made']])
})

test('a conversation whose provider is gone says so, and can be given another model', async () => {
  const world = await createWorld()
  const { conversation } = await world.turn([])
  ;(await world.core()).history.update(conversation.id, { model: 'gone/small' })
  expect((await world.cli(['run', '--continue', 'Go on.'])).stderr).toContain('This conversation uses gone/small')
  expect((await world.cli(['run', '--continue', '--model', 'test/small', 'Go on.'])).code).toBe(0)
})

test('a model server is reached on a port that browsers block', async () => {
  const world = await createWorld()
  const server = createServer((_, response) => response.writeHead(400).end('{"error": "Heard you"}'))
  onTestFinished(() => void server.close())
  await once(server.listen(10080, '127.0.0.1'), 'listening')
  const providers = { blocked: { type: 'openai-compatible', baseUrl: 'http://127.0.0.1:10080/v1' } }
  world.put('flags.json', JSON.stringify({ providers, model: 'blocked/any' }))
  expect((await world.cli(['run', '--settings', 'flags.json', 'Hello.'])).stderr).toContain('Heard you')
})
