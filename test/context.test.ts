import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { planCut, summaryOf } from '../src/main/agent/compaction'
import { applyCut, followContext, tokensOf } from '../src/main/agent/context'
import { textOf } from './support/model-server'
import { createWorld, read, shell, write } from './support/world'

const page = (name) => Array.from({ length: 150 }, (_, n) => `${name} line ${n} ${'text '.repeat(10)}\n`).join('')
const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`f${n}.txt`, page(`file${n}`)]))
const sent = (request) => request.messages.map(textOf).join('\n')
const compactions = ({ entries }) => entries.filter(({ type }) => type === 'compaction')
const FULL = { status: 400, code: 'context_length_exceeded', message: 'The context length is exceeded.' }

async function worldWith(model, settings = {}) {
  const world = await createWorld(files)
  world.configure({ providers: { test: { baseUrl: world.server.url, models: { model } } }, ...settings })
  return world
}

/** Answers requests for a summary, which carry no tools, without using up a step. */
const summarising = (world, steps) => {
  const left = [...steps]
  const step = ({ request }) => {
    world.server.push(step)
    return request.tools?.length ? (left.shift() ?? { text: 'Done.' }) : { text: 'Notes of the model.' }
  }
  return [step]
}

describe('compaction', () => {
  test('drops old output first, keeps it stored, and no longer counts the file as seen', async () => {
    const world = await worldWith({ contextWindow: 16_000 })
    const turn = await world.turn([...Object.keys(files).map((name) => read(name)), write('f0.txt', 'new')])
    expect(compactions(turn).length).toBeGreaterThan(0)
    expect(compactions(turn).length).toBeLessThan(5)
    expect(world.server.requests.every(({ tools }) => tools.length > 0)).toBe(true)
    expect(Math.max(...world.server.requests.map((request) => JSON.stringify(request).length))).toBeLessThan(64_000)
    expect(sent(world.server.requests.at(-1))).not.toContain('file0 line 100')
    expect(sent(world.server.requests.at(-1))).toContain('file11 line 100')
    expect(turn.last).toMatch(/^Error:.*read/is)
    expect(JSON.stringify((await world.core()).entries(turn.conversation.id))).toContain('file0 line 100')
  })

  test('then summarises, keeping the user’s words, the instructions and the changed files', async () => {
    const world = await worldWith({ contextWindow: 16_000 })
    world.put('AGENTS.md', 'Use tabs.')
    const steps = Array.from({ length: 12 }, (_, n) => write(`new${n}.txt`, page(`new${n}`)))
    const turn = await world.turn(summarising(world, steps), { text: 'Keep the port at 8123.' })
    expect(turn.reason).toBe('done')
    expect(compactions(turn).filter(({ summary }) => summary).length).toBeGreaterThan(1)
    const last = sent(world.server.requests.at(-1))
    for (const kept of ['port at 8123', 'Use tabs.', 'new0.txt', 'Notes of the model.']) expect(last).toContain(kept)
  })

  test('follows a server that says it is full, and gives up where it cannot help', async () => {
    const world = await worldWith({})
    const first = await world.turn([read('f0.txt'), read('f1.txt'), read('f2.txt'), FULL, { text: 'Fits.' }])
    expect([first.answer, compactions(first).length]).toEqual(['Fits.', 1])

    const before = world.server.requests.length
    const second = await world.turn(Array(20).fill(FULL))
    expect(second.reason).toBe('error')
    expect(world.server.requests.length - before).toBe(1)
  })

  test('cuts one result that is larger than the whole context', async () => {
    const world = await worldWith({ contextWindow: 4000 })
    world.put('big.txt', page('a') + page('b') + page('c'))
    await world.turn([read('big.txt')])
    const [first, second] = world.server.requests
    expect(first.tools.map((tool) => tool.function.name)).not.toContain('move_path')
    expect(JSON.stringify(second).length).toBeLessThan(16_000)
    expect(sent(second)).toContain('Ask for a smaller part')
  })

  test('on request, and a fork keeps it', async () => {
    const world = await worldWith({})
    const { conversation } = await world.turn([read('f0.txt')], { text: 'Look at f0.' })
    const again = { in: conversation, text: undefined, compact: true }
    const [entry] = compactions(await world.turn([{ text: 'It has 150 lines.' }], again))
    expect(compactions(await world.turn([], again))).toEqual([])
    const core = await world.core()
    await world.turn([], { in: core.conversation(core.history.fork(conversation.id, entry.id)), text: 'Next.' })
    expect(sent(world.server.requests.at(-1))).toMatch(/Look at f0\..*It has 150 lines\..*Next\./s)
    expect(sent(world.server.requests.at(-1))).not.toContain('file0 line')
  })

  test('warns of a context that the prompt alone half fills', async () => {
    const { entries } = await (await worldWith({ contextWindow: 1500 })).turn([read('f0.txt', { end_line: 1 })])
    expect(entries.filter(({ text }) => text?.key === 'turn.cramped')).toHaveLength(1)
  })

  test('always shrinks, ends, and keeps each call with its result', async () => {
    const text = fc.nat(6000).map((length) => 'é'.repeat(length))
    const exchange = fc.oneof(
      text.map((words) => () => [{ type: 'user', text: words }]),
      fc
        .array(fc.tuple(text, text), { minLength: 1, maxLength: 3 })
        .map((calls) => (step) => [
          { type: 'reply', parts: calls.map(([input], n) => ({ type: 'call', id: `${step}-${n}`, name: 'x', input })) },
          ...calls.map(([, output], n) => ({ type: 'result', callId: `${step}-${n}`, text: output })),
        ]),
    )
    const size = (placed) => placed.reduce((sum, { entry }) => sum + tokensOf(entry), 0)
    const property = fc.property(
      fc.array(exchange, { maxLength: 20 }),
      fc.integer({ min: 500, max: 20_000 }),
      (steps, room) => {
        let placed = followContext(steps.flatMap((make, step) => make(step)))()
        const summary = summaryOf({ messages: ['Go.'], facts: [], notes: '' }, room)
        for (let cuts = 0, cut; (cut = planCut(placed, room, () => summary)); cuts++) {
          const next = applyCut(placed, { ...cut, summary: cut.summarises ? summary : undefined })
          expect(size(next)).toBeLessThan(size(placed))
          expect(cuts).toBeLessThan(8)
          placed = next
        }
        const calls = placed.flatMap(({ entry }) => entry.parts?.map(({ id }) => id) ?? [])
        expect(placed.flatMap(({ entry }) => entry.callId ?? [])).toEqual(calls)
      },
    )
    await fc.assert(property, { seed: 8, numRuns: 150 })
  })
})

describe('a failed request', () => {
  const busy = (seconds) => ({ status: 429, message: 'Slow down', headers: { 'retry-after': seconds } })

  test('is tried again with a countdown, and what it streamed is void', async () => {
    const world = await worldWith({}, { retrySeconds: 30 })
    const turn = await world.turn([{ deltas: [{ content: 'Half' }], drop: true }, busy('0.05'), { text: 'Whole.' }])
    expect(turn.entries.filter(({ type }) => type === 'reply').map(({ parts }) => parts[0].text)).toEqual(['Whole.'])
    expect(turn.events.filter(({ type }) => type === 'retry')).toHaveLength(2)
    expect(turn.events.find(({ type }) => type === 'status').text.values).toMatchObject({ seconds: 1, limit: 30 })
  })

  test('is not, when the server asks for more time than is allowed', async () => {
    const world = await worldWith({}, { retrySeconds: 30 })
    const turn = await world.turn([busy('600')])
    expect([turn.reason, turn.entries.at(-1).text.key]).toEqual(['error', 'turn.retryLater'])
  })

  test('stops waiting at Stop', async () => {
    const world = await worldWith({}, { retrySeconds: 3000 })
    const stop = new AbortController()
    const onEvent = ({ type }) => type === 'status' && stop.abort()
    expect((await world.turn([busy('2000')], { signal: stop.signal, onEvent })).reason).toBe('stopped')
  })
})

describe('limits on the command line', () => {
  const endOf = ({ stdout }) => JSON.parse(stdout.trim().split('\n').at(-1))

  test('--max-cost counts each request, and says when it cannot', async () => {
    const world = await worldWith({ price: { input: 1000, output: 5000 } })
    world.server.push(...Array(5).fill(read('f0.txt', { end_line: 1 })))
    const ended = await world.cli(['run', '--json', '--max-cost', '0.3', 'Go'])
    expect([ended.code, endOf(ended).reason, endOf(ended).usage.costUsd]).toEqual([1, 'max_cost', 0.4])
    world.configure()
    expect((await world.cli(['run', '--max-cost', '1', 'Go'])).stderr).toContain('price of test/model is not known')
    expect((await world.cli(['run', '--max-cost', 'much', 'Go'])).code).toBe(2)
  })

  test('--timeout ends a command that would run on', async () => {
    const world = await worldWith({})
    world.server.push(shell('sleep 600'))
    const ended = await world.cli(['run', '--json', '--yes', '--timeout', '1', 'Go'])
    expect([ended.code, endOf(ended).reason]).toEqual([1, 'timeout'])
  })
})
