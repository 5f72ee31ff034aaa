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
