import { describe, expect, test } from 'vitest'
import { createRedactor } from '../src/main/language/redaction'
import { call, createWorld, edit, shell } from './support/world'

const PROJECT = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
  'price.ts': '\ufeffexport function total(items: number[]) {\r\n  return items.length\r\n}\r\n',
  'main.ts': "\ufeffimport { total } from './price'\r\nexport const shown = '😀 total' + total([])\r\n",
}
const at = { path: 'main.ts', line: 2, symbol: 'total' }
const rename = call('rename_symbol', { ...at, new_name: 'sum' })
const start = call('get_symbols', { path: 'price.ts' })

describe('with the bundled server', () => {
  test('a rename from a use is one review, and keeps BOMs, line ends and strings', async () => {
    const world = await createWorld(PROJECT)
    const refused = await world.turn([rename], { ask: () => ({ allow: false }) })
    expect(refused.questions.map(({ files }) => files.length)).toEqual([2])
    expect(world.text('main.ts')).toBe(PROJECT['main.ts'])
    await world.turn([rename])
    expect(world.text('price.ts')).toBe(PROJECT['price.ts'].replace('total', 'sum'))
    expect(world.text('main.ts')).toBe(PROJECT['main.ts'].replace('total', 'sum').replace('total(', 'sum('))
  })

  test('an edit lists what it broke in other files, and no older error', async () => {
    const world = await createWorld({ ...PROJECT, 'old.ts': "import './price'\nexport const n: number = ''\n" })
    const { last } = await world.turn([start, edit('price.ts', 'total', 'sum')])
    expect(last).toMatch(/New errors:\nmain\.ts:1: .*total[^\n]*$/)
  })

  test('importers are checked before files that mention the name or import a namesake', async () => {
    const namesakes = Array.from({ length: 25 }, (_, n) => [`a/${n}.ts`, "import './price'\n"])
    const world = await createWorld({
      ...Object.fromEntries(namesakes),
      'tsconfig.json': PROJECT['tsconfig.json'],
      'price.ts': PROJECT['price.ts'],
      'a/price.ts': 'export {}\n',
      'z/deep/use.ts': "import {\n  total,\n} from '../../price.js'\ntotal([])\n",
    })
    const { last } = await world.turn([start, edit('price.ts', 'total', 'sum')])
    expect(last).toMatch(/New errors:\nz\/deep\/use\.ts:2: /)
  })

  test('it hears of what commands and the user change', async () => {
    const world = await createWorld(PROJECT)
    const check = call('get_diagnostics', { path: 'main.ts' })
    const { results } = await world.turn([check, shell('mv price.ts cost.ts'), check])
    expect(results[0]).toBe('No errors or warnings.')
    expect(results[2]).toContain('Cannot find module')
    world.put('price.ts', PROJECT['price.ts'])
    expect((await world.turn([check])).last).toBe('No errors or warnings.')
  })

  test('JavaScript needs no configuration, and secret files stay out of results', async () => {
    const use = "import { total } from './a.js'\ntotal('hunter2')\n"
    const world = await createWorld({
      'a.js': 'export function total() {}\n',
      'b.js': use.replace('hunter2', ''),
      'keys.js': use,
    })
    world.configure({ secretFiles: ['keys.js'] })
    const { results } = await world.turn([
      call('find_references', { path: 'a.js', line: 1, symbol: 'total' }),
      call('get_symbols', { query: 'tot' }),
      call('goto_definition', { path: 'b.js', line: 9, symbol: 'total' }),
    ])
    expect(results[0]).toMatch(/b\.js:2[^]*1 file left out/)
    expect(results[0]).not.toMatch(/hunter2|keys/)
    expect(results[1]).toContain('a.js:1: function total')
    expect(results[2]).toContain('It is on line 2, 1.')
  })

  test('no message, definition or rename shows what a secret file holds', async () => {
    const world = await createWorld({
      'tsconfig.json': PROJECT['tsconfig.json'],
      '.env': '# Choose fast or slow\n',
      'keys.ts': [
        "import type { Speed } from './speed'",
        "export const speed: Speed = 'fast'",
        "export const KEYS = { hunterKey: 'hunter2', pin: 97531 } as const",
        `export const LONG = '${'hunter'.repeat(200)}'`,
      ].join('\n'),
      'speed.ts': "export type Speed = 'fast' | 'slow' | 'idle'\n",
      'all.ts': "export * from './keys'\n",
      'main.ts': "import { KEYS, LONG } from './all'\n// TODO\nexport const wrong: 0 = 'mine'\n",
    })
    world.configure({ secretFiles: ['keys.ts'] })
    const probes = ['KEYS', 'KEYS.pin', 'LONG'].map((value, n) => `export const v${n}: 0 = ${value}`).join('; ')
    const { results, questions } = await world.turn(
      [
        call('get_symbols', { query: 'hunter' }),
        call('goto_definition', { path: 'main.ts', line: 1, symbol: 'KEYS' }),
        edit('main.ts', '// TODO', probes),
        call('get_diagnostics'),
        call('rename_symbol', { path: 'speed.ts', line: 1, symbol: 'Speed', new_name: 'Pace' }),
      ],
      { ask: ({ files }) => ({ allow: files?.length === 1 }) },
    )
    expect(results[0]).toBe('No symbol in . has "hunter" in its name.')
    expect(results.slice(1).join('\n')).not.toMatch(/hunter|97531/)
    for (const result of results.slice(2, 4)) expect(result.match(/main\.ts:2: .*from a secret file/g)).toHaveLength(3)
    expect(results[3]).toContain(`Type '"mine"' is not assignable to type '0'`)
    expect(results[4]).toMatch(/^Denied/)
    expect(JSON.stringify(questions.at(-1))).toContain('keys.ts')
  })
})

test.each([
  [`Type "Literal['admin']" is not assignable to "int"`, 'Type # is not assignable to "int"'],
  ['cannot use Key (untyped string constant "hunter2a...) as int', 'cannot use Key (untyped string constant #'],
  ['cannot use Pin (untyped int constant 97531) as string', 'cannot use Pin (untyped int constant #) as string'],
  ["it doesn't have `hunter2abc`, but `admin`", "it doesn't have #, but `admin`"],
  [`Type '"it's\\nopen"' is not 'string'`, "Type # is not 'string'"],
])('the message %s keeps only what is no secret', (message, expected) => {
  const redact = createRedactor(
    "import admin // it's",
    `a: string = 'admin', "hunter2abc", 97531, \`it's\nopen\` is not`,
  )
  expect(redact(message).replaceAll('[from a secret file]', '#')).toBe(expected)
})

test('with no server, outlines come from syntax and the rest says what is lacking', async () => {
  const world = await createWorld({
    'a.py': 'class Cart:\n    def total(self):\n        return 1\n',
    'a.c': 'struct cart { int n; };\nint *total(struct cart c) { return 0; }\n',
  })
  world.configure({ languageServers: { pyright: { command: process.execPath }, clangd: { command: './absent' } } })
  const { results } = await world.turn([
    call('get_symbols', { path: 'a.py' }),
    call('get_symbols', { path: 'a.c' }),
    call('find_references', { path: 'a.py', line: 2, symbol: 'total' }),
    call('get_diagnostics', { path: 'a.c' }),
  ])
  expect(results[0]).toContain('class Cart 1-3\n  function total 2-3')
  expect(results[1]).toContain('struct cart 1\n  field n 1\nfunction total 2')
  expect(results[2]).toContain('only in a trusted project')
  expect(results[3]).toContain('not installed')
})
