import { expect, test } from 'vitest'
import { call, createWorld } from './support/world'

const patch = (...lines) => call('apply_patch', { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') })
const TWINS = 'def a():\n  return 1\ndef b():\n  return 1\n'

test.each([
  ['an anchor picks among twins', TWINS, ['@@ def b():', '-  return 1', '+  return 2'], TWINS.replace(/1\n$/, '2\n')],
  [
    'so does the end of the file',
    TWINS,
    ['-  return 1', '+  return 2', '*** End of File'],
    TWINS.replace(/1\n$/, '2\n'),
  ],
  ['additions out of order follow their anchors', 'a\nb\nc\n', ['@@ b', '+y', '@@ a', '+x'], 'a\nx\nb\ny\nc\n'],
  [
    'a hunk out of order does not take a twin further down',
    `${TWINS}def c():\n  pass\n`,
    ['@@ def b():', '+  x', '@@ def a():', '-  return 1', '+  return 2'],
    'def a():\n  return 2\ndef b():\n  x\n  return 1\ndef c():\n  pass\n',
  ],
  ['twins alone are refused', TWINS, ['@@', '-  return 1', '+  return 2'], TWINS],
  ['an addition follows its anchor', 'a\nb\n', ['@@ a', '+x', '@@', '+y'], 'a\nx\nb\ny\n'],
  [
    'a loose match keeps tabs, the BOM and CRLF',
    '\ufeffif\r\n\tone\r\n\ttwo',
    ['@@', '     one', '-    two', '+    2'],
    '\ufeffif\r\n\tone\r\n\t2',
  ],
  ['a later part builds on an earlier one', 'a\n', ['-a', '+b', '*** Update File: f', '-b', '+c'], 'c\n'],
  [
    'a file is replaced by deleting and adding it',
    'a\n',
    ['-a', '+b', '*** Delete File: f', '*** Add File: f', '+new'],
    'new\n',
  ],
  ['adding never overwrites', 'a\n', ['-a', '+b', '*** Add File: f', '+new'], 'a\n'],
])('%s', async (_, before, lines, after) => {
  const world = await createWorld({ f: before })
  const { last } = await world.turn([patch('*** Update File: f', ...lines)])
  expect(world.text('f')).toBe(after)
  expect(last.startsWith('Error:')).toBe(before === after)
})

test('a patch that is cut short changes nothing', async () => {
  const world = await createWorld()
  expect((await world.turn([call('apply_patch', { input: '*** Begin Patch\n*** Add File: f\n+a' })])).last).toMatch(
    /^Error:/,
  )
  expect(world.tree()).toEqual([])
})

test('only models that were trained on it have it from the start', async () => {
  const world = await createWorld()
  for (const model of ['test/gpt-5.1', 'test/model']) await world.turn([], { flags: { values: { model } } })
  expect(world.server.requests.map(({ tools }) => tools.some((tool) => tool.function.name === 'apply_patch'))).toEqual([
    true,
    false,
  ])
})
