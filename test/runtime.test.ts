import fs from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { createGuard } from '../src/main/runtime/guard'
import { truncate } from '../src/main/api/limits'
import { call, createWorld, edit, read, shell, write } from './support/world'

describe('arguments', () => {
  test('wrong types are converted and unknown fields dropped, each named in the first line', async () => {
    const world = await createWorld({ a: 'one\n2\n' })
    const { results } = await world.turn([
      read('a', { start_line: '2', end_line: null, colour: 1, constructor: 1 }),
      call('apply_diff', { path: 'a', edits: '{"old_text": 2, "new_text": "[1]", "all": "True"}' }),
    ])
    expect(results[0]).toMatch(/^Warning: start_line was converted.*colour.*constructor.*\n2\t2$/)
    expect(results[1]).toMatch(/^Warning: edits was converted.*edits\[0\]\.old_text.*edits\[0\]\.all/)
    expect(world.text('a')).toBe('one\n[1]\n')
  })

  test('other agents’ names work without a warning, and are not advertised', async () => {
    const world = await createWorld({ a: 'x x\n' })
    const { results } = await world.turn([
      call('edit', { filePath: 'a', oldString: 'x', newString: 'y', replaceAll: true }),
      call('grep', { pattern: '^y.y$', includeIgnored: true }),
      call('glob', { pattern: 'a' }),
      call('delete_file', { file_path: 'a' }),
    ])
    expect(results).toEqual([/^Edited/, /1: y y/, /^a\n/, /^Removed/].map((text) => expect.stringMatching(text)))
    expect(results.join()).not.toContain('Warning')
    expect(world.server.requests[0].tools.map((tool) => tool.function.name)).not.toContain('grep')
  })

  test('what cannot be mended is explained', async () => {
    const world = await createWorld()
    const cutOff = {
      deltas: [
        {
          tool_calls: [
            { index: 0, id: 'c', function: { name: 'write_file', arguments: '{"path":"a","content":"b"}' } },
          ],
        },
      ],
      finish: 'length',
    }
    const { results } = await world.turn([
      call('serch_in_files'),
      call('write_file', { path: 'a' }),
      write('a', { b: 1 }),
      call('write_file', '{"path'),
      cutOff,
    ])
    const causes = [/search_in_files/, /content is missing/, /content is wrong/, /not a JSON object/, /Write less/]
    expect(results).toEqual(causes.map((cause) => expect.stringMatching(cause)))
    expect(world.tree()).toEqual([])
  })
})

describe('the calls of one reply', () => {
  test('adjacent reads start together, and results keep their order', async () => {
    const world = await createWorld({ a: 'a', b: 'b' })
    const { events, results } = await world.turn([
      [call('search_in_files', { query: 'a' }), read('b'), write('c', 'c'), read('c')],
    ])
    const order = events.flatMap(({ type, entry }) =>
      type === 'call_start' ? 'start' : entry?.type === 'result' ? 'end' : [],
    )
    expect(order.join(' ')).toBe('start start end end start end start end')
    expect(results.map((text) => text.split('\n')[0])).toEqual(['a', '1\tb', 'Created c (1 line).', '1\tc'])
  })

  test('a person’s refusal skips the changes and commands after it, but no read and no later reply', async () => {
    const world = await createWorld({ a: 'a' })
    const answers = [{ allow: false }, { allow: true }]
    const { results } = await world.turn(
      [[shell('echo 1 > x'), write('b', 'b'), read('a'), shell('echo 1 > y')], write('c', 'c')],
      { ask: () => answers.shift() },
    )
    expect(results.map((text) => text.slice(0, 15))).toEqual([
      'Denied: The use',
      'Denied: Skipped',
      '1\ta',
      'Denied: Skipped',
      'Created c (1 li',
    ])
    expect(world.tree()).toEqual(['a', 'c'])
  })

  test('a setting’s refusal skips nothing', async () => {
    const world = await createWorld()
    world.configure({ permissions: { globalWriteFile: 'deny' } })
    const { results } = await world.turn([[write('../outside/a', 'a'), write('b', 'b')]])
    expect(results[0]).toMatch(/^Denied:.*permissions\.globalWriteFile.*not work around/)
    expect(world.tree()).toEqual(['b'])
  })
})

describe('the repeat guard', () => {
  test('stops a third try until a project file changes, whoever changes it', async () => {
    const world = await createWorld({ a: 'one' })
    const failing = edit('a', 'two', '2')
    const later = () => new Promise((resolve) => setTimeout(resolve, 20))
    const { results } = await world.turn([
      failing,
      later,
      failing,
      failing,
      later,
      () => world.put('a', 'two'),
      failing,
    ])
    expect(results.map((text) => /not found|different|Edited/.exec(text)[0])).toEqual([
      'not found',
      'not found',
      'different',
      'Edited',
    ])
  })

  test('sees through times and ids, but not through other output or a pause', async () => {
    const same = { tool: { name: 'execute_command' }, args: { command: 'test' } }
    async function blocksAfter(outputs, pause = 0) {
      let now = 0
      const guard = createGuard(
        async () => false,
        () => now,
      )
      for (const text of outputs) guard.record(same, { status: 'error', text }, now)
      now += pause
      return guard.blocks(same)
    }
    const timed = [
      '12:00:01 pid 7 failed in 1.2s\nFull output: /a/cmd-1.log',
      '12:00:09 pid 19 failed in 340 ms\nFull output: /a/cmd-2.log',
    ]
    expect([
      await blocksAfter(timed),
      await blocksAfter(['3 failed', '2 failed']),
      await blocksAfter(timed, 10_000),
    ]).toEqual([true, false, false])
  })
})

test('a result never exceeds its limits, splits a character or loses its warning', async () => {
  const text = fc.tuple(
    fc.string({ unit: fc.constantFrom('a', 'é', '中', '😀', '\n'), minLength: 1 }),
    fc.integer({ min: 1, max: 20_000 }),
  )
  await fc.assert(
    fc.property(text, ([unit, times]) => {
      const result = truncate(unit.repeat(times), ['Warning: x.'])
      expect(Buffer.byteLength(result)).toBeLessThanOrEqual(50 * 1024)
      expect(result.split('\n').length).toBeLessThanOrEqual(2000)
      expect([result.isWellFormed(), result.endsWith('\nWarning: x.')]).toEqual([true, true])
      expect(result.includes('was cut') || result === `${unit.repeat(times)}\nWarning: x.`).toBe(true)
    }),
    { seed: 20263, numRuns: 100 },
  )
})

describe('instructions', () => {
  const sent = ({ entries }) => entries.filter(({ type }) => type === 'instructions').map(({ path }) => path)

  test('come from the root at once, from a subfolder with its first read, and again only when changed', async () => {
    const world = await createWorld({
      'AGENTS.md': Buffer.from('\ufeffRoot rule.', 'utf16le'),
      'CLAUDE.md': 'Another rule.',
      'a/CLAUDE.md': 'A.',
      'a/b/AGENTS.md': 'B.',
      'a/b/f': 'f',
      'c/AGENTS.md': 'C.',
    })
    const first = await world.turn([read('a/b/f'), read('a/b/f')])
    expect(sent(first)).toEqual(['AGENTS.md', 'CLAUDE.md', 'a/CLAUDE.md', 'a/b/AGENTS.md'])
    expect(JSON.stringify(world.server.requests[0])).toContain('Root rule.')
    world.put('a/CLAUDE.md', 'Changed.')
    expect(sent(await world.turn([read('a/b/f')], { in: first.conversation }))).toEqual(['a/CLAUDE.md'])
  })

  test.skipIf(process.platform === 'win32')('are skipped, with a warning, when they lead outside', async () => {
    const world = await createWorld({ '../outside/private': 'private' })
    fs.symlinkSync('../outside/private', world.path('AGENTS.md'))
    const turn = await world.turn([])
    expect([sent(turn), turn.entries[0].level]).toEqual([[], 'warning'])
  })
})
