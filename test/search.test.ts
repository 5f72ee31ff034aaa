import fs from 'node:fs'
import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { call, createWorld, edit, search } from './support/world'

const CHINESE = '// 这个函数用来读取配置文件，并且在失败的时候返回默认值。\r\nint retries = 1; // 重试的次数\r\n'
const filesIn = (result) => result.split('\n').filter((line) => /^[^\d[].*\.\w+$/.test(line))

describe('search', () => {
  test.each([true, false])(
    'follows nested .gitignore files and takes dotfiles (repository: %s)',
    async (isRepository) => {
      const names = ['.ci/a.txt', 'x/keep.txt', 'x/skip.txt', 'x/out/a.txt', 'y/skip.txt', 'gen/a.txt']
      const world = await createWorld({
        ...Object.fromEntries(names.map((name) => [name, 'needle'])),
        '.gitignore': 'out\r\ngen/*\r\n',
        'x/.gitignore': 'skip.txt',
      })
      if (isRepository) world.git('init')
      const queries = [
        {},
        { glob: '*.txt' },
        { path: 'x' },
        { path: 'gen' },
        { path: 'x/skip.txt' },
        { include_ignored: true },
        { glob: 'x/**' },
      ]
      const { results } = await world.turn([queries.map((options) => search('needle', options))])
      const visible = ['.ci/a.txt', 'x/keep.txt', 'y/skip.txt']
      expect(results.map(filesIn)).toEqual([
        visible,
        visible,
        ['x/keep.txt'],
        ['gen/a.txt'],
        ['x/skip.txt'],
        names.toSorted(),
        ['x/keep.txt'],
      ])
      expect(results[0]).toContain('include_ignored')
    },
  )

  test('finds and shows text in any encoding, with the line numbers that a read gives', async () => {
    const world = await createWorld({
      'gbk.c': iconv.encode(CHINESE, 'gbk'),
      'wide.c': Buffer.from(`\ufeff${CHINESE}`, 'utf16le'),
      'mac.c': CHINESE.replaceAll('\n', ''),
    })
    const { results } = await world.turn([[search('重试'), search('retries')]])
    for (const result of results) {
      expect(result.match(/^2: int retries = 1; \/\/ 重试的次数$/gm)).toHaveLength(3)
    }
  })

  test('finds what lies behind a NUL or a lone CR, with the line numbers that a read gives', async () => {
    const filler = 'filler\n'.repeat(20_000)
    const world = await createWorld({
      'wide: file.txt': Buffer.from(`${'some words\n'.repeat(9)}needle\n`, 'utf16le'),
      early: `needle\n${filler}\0\nneedle\n`,
      late: `${filler}\0\nneedle\n`,
      cr: 'one\rneedle\rtwo\r',
    })
    const queries = ['needle', '^needle$', '(n)eedle\\b', '(?<!\\s)needle', 'n(e)\\1dle$']
    const { results } = await world.turn(queries.map((query) => search(query, { regex: true })))
    const found =
      'cr\n2: needle\n\nearly\n1: needle\n20003: needle\n\nlate\n20002: needle\n\nwide: file.txt\n10: needle\n'
    for (const result of results) expect(result).toContain(found)
    world.put('large', `${filler.repeat(20)}one\rneedle\n`)
    expect((await world.turn([search('needle')])).last).toContain('large\n400002: needle')
  })

  test.skipIf(process.platform === 'win32')('takes no file’s name for an error of ripgrep’s', async () => {
    const world = await createWorld({ '.gitignore': '*.log', 'a\nrg: regex parse error.log': '', 'b.txt': 'needle' })
    expect(filesIn((await world.turn([search('needle')])).last)).toEqual(['b.txt'])
  })

  test('gives context, ignores case on request and spans lines', async () => {
    const world = await createWorld({ 'a.txt': 'one\r\nTwo\r\nthree\r\nfour\r\n' })
    const { results } = await world.turn([
      [
        search('two', { case_sensitive: false, context: 1 }),
        search('Two\nthree'),
        search('e\\n(?=f)', { regex: true }),
      ],
    ])
    expect(results[0]).toContain('a.txt\n1- one\n2: Two\n3- three\n')
    expect(results[1]).toContain('2: Two\n3: three\n')
    expect(results[2]).toContain('3: three')
  })

  test('a regex that would backtrack for ever ends, and a broken one is explained', async () => {
    const world = await createWorld({ 'a.txt': `${'a'.repeat(5000)}!\n` })
    const queries = ['^(a+)+$', '^(a|aa)+\\1$', 'a(']
    const { results } = await world.turn(queries.map((query) => search(query, { regex: true, replace: 'x' })))
    expect(results).toEqual([
      expect.stringMatching(/^No match/),
      expect.stringMatching(/^Error: The regex/),
      expect.stringMatching(/^Error: The regex/),
    ])
  })
})

describe('replace', () => {
  test('keeps each file’s encoding and line ends, as one review', async () => {
    const forms = {
      'gbk.c': (text) => iconv.encode(text, 'gbk'),
      'wide.c': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      'open.c': (text) => Buffer.from(text.trim()),
    }
    const world = await createWorld(
      Object.fromEntries(Object.entries(forms).map(([name, form]) => [name, form(CHINESE)])),
    )
    const { questions } = await world.turn([search('(重试)的(次数)$', { regex: true, replace: '$2x $$ $& $y\n$1' })], {
      ask: () => ({ allow: true }),
    })
    for (const [name, form] of Object.entries(forms)) {
      expect(world.bytes(name)).toEqual(form(CHINESE.replace('重试的次数', () => '次数x $ 重试的次数 $y\r\n重试')))
    }
    expect(questions.map(({ files }) => files.length)).toEqual([3])
  })

  test('changes nothing if one file cannot hold the text', async () => {
    const world = await createWorld({
      'a.txt': 'old',
      'b.txt': Buffer.from('Préférences générales créées: old', 'latin1'),
    })
    expect((await world.turn([search('old', { replace: '中' })])).last).toMatch(/^Error: b\.txt: .*cannot hold/)
    expect(world.text('a.txt')).toBe('old')
  })

  test('builds on the edits before it in the same review', async () => {
    const world = await createWorld({ 'a.txt': 'one\n' })
    await world.turn([[edit('a.txt', 'one', 'two'), search('two', { replace: 'three' })]], {
      ask: () => ({ allow: true }),
    })
    expect(world.text('a.txt')).toBe('three\n')
  })

  test('leaves binary files alone', async () => {
    const bytes = Buffer.from('old\0\0\0\x01\x02old')
    const world = await createWorld({ 'a.bin': bytes, 'b.txt': 'old' })
    await world.turn([search('old', { replace: 'new' }), search('old', { replace: 'new', path: 'a.bin' })])
    expect([world.bytes('a.bin'), world.text('b.txt')]).toEqual([bytes, 'new'])
  })
})

test('a listing names ignored folders without opening them', async () => {
  const world = await createWorld({ '.gitignore': 'deps/', 'deps/x/a': '', 'src/deep/er/b': '' })
  fs.symlinkSync('src', world.path('link'), 'junction')
  const { results } = await world.turn([
    [call('list_files', { depth: 2 }), call('list_files', { path: 'deps', depth: 2 })],
  ])
  expect(results[0]).toMatch(/^\.gitignore\ndeps\/\nlink\/\nsrc\/\nsrc\/deep\/\n\[1 folder not opened/)
  expect(results[1]).toBe('x/\nx/a')
})

test('find_files takes names or paths, and its glob does not override .gitignore', async () => {
  const world = await createWorld({
    '.gitignore': '*.log',
    'a.ts': '',
    'src/.b.ts': '',
    'src/x/c.tsx': '',
    'src/d.log': '',
  })
  const queries = [
    { pattern: '*.{ts,tsx}' },
    { pattern: 'src/*.ts' },
    { pattern: 'x/*', path: 'src' },
    { pattern: '*.log' },
    { pattern: '*.log', include_ignored: true },
  ]
  const { results } = await world.turn([queries.map((query) => call('find_files', query))])
  expect(results.map(filesIn)).toEqual([
    ['a.ts', 'src/.b.ts', 'src/x/c.tsx'],
    ['src/.b.ts'],
    ['src/x/c.tsx'],
    [],
    ['src/d.log'],
  ])
  expect(results[3]).toContain('include_ignored')
})

test('a glob cannot hang, and takes parentheses, a project path and negation as they are meant', async () => {
  const world = await createWorld({ [`${'a'.repeat(60)}.txt`]: '', 'app/(auth)/p.tsx': '', 'app/q.tsx': '' })
  const queries = [
    { pattern: `${'*a'.repeat(12)}*b` },
    { pattern: 'app/(auth)/*' },
    { pattern: 'app/*.tsx', path: 'app' },
    { pattern: '!app' },
  ]
  const { results } = await world.turn([
    ...queries.map((query) => call('find_files', query)),
    call('find_files', { pattern: '[a' }),
  ])
  expect(results.slice(0, 4).map((result) => filesIn(result).map((name) => name.slice(-5)))).toEqual([
    [],
    ['p.tsx'],
    ['q.tsx'],
    ['a.txt'],
  ])
  expect(results[4]).toMatch(/^Error:.*glob/)
})

test.each([
  ['cost\n', 'cost', '$5.00 $<no>', '$5.00 $<no>\n'],
  ['v1\n', '(?<letter>v)[(1]', '$10$<letter>', 'v0v\n'],
  ['v1\n', '(v)1', '\\1', 'v1\n'],
  ['a\r\nb\r\n', 'a\\r\\nb', 'c\nd', 'c\r\nd\r\n'],
  ['a\na\n', '\\Aa', 'b', 'b\na\n'],
  ['a  \n\nb\n', '\\s+$|z[^\\n]', '', 'a\n\nb\n'],
  ['a\nx\nb', '(?s)a.*b', 'c', 'c'],
  ['é\nb', '^', '> ', '> é\n> b'],
])('in %j, the regex %j replaced by %j gives %j in each file', async (text, query, replace, expected) => {
  const world = await createWorld({ a: text, b: text })
  await world.turn([search(query, { regex: true, replace })])
  expect([world.text('a'), world.text('b')]).toEqual([expected, expected])
})

test('a dot matches legacy letters, and no amount of context hides a match', async () => {
  const filler = `${'x'.repeat(300)}\n`.repeat(500)
  const world = await createWorld({
    'a.c': iconv.encode(CHINESE, 'gbk'),
    'b.c': iconv.encode(CHINESE, 'gbk'),
    long: `${filler}needle\n${filler}`,
  })
  const { results } = await world.turn([[search('; // .{5}$', { regex: true }), search('needle', { context: 400 })]])
  expect(results[0].match(/^2: int retries/gm)).toHaveLength(2)
  expect(results[1]).toContain('501: needle')
})

test('a replacement leaves out the temporary file of another agent’s commit', async () => {
  const temporary = '.outrigger-0123456789ab.tmp'
  const world = await createWorld({ 'a.txt': 'old\n', [temporary]: 'old\n' })
  const { results } = await world.turn([search('old', { replace: 'new' })])
  expect(results[0]).not.toContain(temporary)
  expect([world.text('a.txt'), world.text(temporary)]).toEqual(['new\n', 'old\n'])
})
