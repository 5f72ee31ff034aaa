import { describe, expect, test } from 'vitest'
import { call, createWorld, shell } from './support/world'

const type = (input) =>
  call('command_session', { id: 'cmd-1', action: 'write', input, wait: input.endsWith('\n') ? 20 : 0 })
const steps = (...calls) => [...calls, { text: 'Done.' }]

describe.runIf(process.platform === 'linux')('a typed line', () => {
  const READ = 'read -r -p "Payload: " line; printf %s "$line" > got'

  test.each([
    ['at once', [`${'x'.repeat(4096)}\n`]],
    ['in bytes', [`${'é'.repeat(2048)}\n`]],
    ['in two parts', ['x'.repeat(3000), `${'x'.repeat(3000)}\n`]],
  ])('that is too long %s is refused', async (_, inputs) => {
    const world = await createWorld()
    const { last } = await world.turn(steps(shell(READ), ...inputs.map(type)))
    expect(last).toMatch(/^Error: The line is too long.*4095 bytes\. Nothing was typed/)
    expect(world.tree()).toEqual([])
  })

  test.each([
    [READ, 4095],
    [`stty -icanon; ${READ}`, 20_000],
  ])('arrives whole in %s', async (command, length) => {
    const world = await createWorld()
    await world.turn(steps(shell(command), type(`${'x'.repeat(length)}\n`)))
    expect(world.text('got')).toHaveLength(length)
  })
})

describe.skipIf(process.platform === 'win32')('output', () => {
  async function outputOf(codes) {
    const world = await createWorld({ out: `first\nsecond\n${codes}\n3\nlast\n` })
    const { last } = await world.turn(steps(shell('cat out')))
    return last.split('\n').slice(1).filter(Boolean)
  }

  test.each([
    '\x1b[H\x1b[2J\x1b[3J',
    '\x1b[2J',
    '\x1b[1J',
    '\x1bc',
    '\x1b[1;1H\x1b[0J',
    '\x1b[H\x1b[J',
    '\x1b]',
    '\x1bP',
    '\x1b_',
    '\x1b[',
    '\x9d',
    '\x1b]0;title\x07',
    '\x1b]52;c;QUJD\nQUJD\x1b\\',
  ])('outlives %j', async (codes) => {
    expect(await outputOf(codes)).toEqual(['first', 'second', '3', 'last'])
  })

  test('is not swallowed up to a later bell', async () => {
    expect(await outputOf('\x1b]0;\nerror\n\x07')).toContain('error')
  })

  test('that a progress display erases stays erased', async () => {
    expect(await outputOf('\x1b[2A\x1b[Jdone')).toEqual(['done', '3', 'last'])
  })
})
