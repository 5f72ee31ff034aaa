import fs from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { call, createWorld, edit, read, search, shell, write } from './support/world'

const envelope = (...lines) => call('apply_patch', { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') })
const patch = (path, ...lines) => envelope(`*** Update File: ${path}`, ...lines)
const diff = (path, ...lines) => call('apply_diff', { path, patch: `${lines.join('\n')}\n` })
const insert = (line, content, path = 'a') => call('insert_code', { path, line, content })
const remove = (start_line, end_line, path = 'a') => call('delete_code', { path, start_line, end_line })
const move = (from, to) => call('move_path', { from, to })
const failures = (results) => results.map((text) => text.startsWith('Error:'))

describe('a hunk', () => {
  const change = ['-    return 0', '+    return 1']
  const defs = (...pairs) => pairs.map(([name, line]) => `def ${name}():\n${line}\n\n`).join('')
  const classes = (a, b) => `class A:\n  def ${a}():\n    return 0\nclass B:\n  def run():\n    return ${b}\n`

  test.each([
    ['despite a trailing space', defs(['a', '    return 0 '], ['b', '    return 0']), ['@@ def a():'], 2],
    ['under a whole name', defs(['load_all', '    return 0'], ['load', '    return 0']), ['@@ def load'], 5],
    ['under nested anchors', classes('run', 0), ['@@ class B:', '@@ def run():'], 6],
    ['under the one repeated anchor where it fits', classes('run', 2), ['@@ def run():'], 3],
    ['under its heading, not its line number', classes('run', 0), ['@@ -3 +3 @@ class B:'], 6],
    ['nowhere if only a longer name exists', defs(['load_all', '    return 0']), ['@@ def load']],
    ['nowhere if only the next block has its line', defs(['a', '    pass'], ['b', '    return 0']), ['@@ def a():']],
    ['nowhere if it fits under two anchors', classes('run', 0), ['@@ def run():']],
    ['nowhere if the inner anchor is in another class', classes('walk', 0), ['@@ class A:', '@@ def run():']],
  ])('lands %s', async (_, before, headers, line = 0) => {
    const world = await createWorld({ a: before, b: before })
    const { results } = await world.turn([patch('a', ...headers, ...change), diff('b', ...headers, ...change)])
    const lines = before.split('\n')
    const after = (line ? lines.with(line - 1, '    return 1') : lines).join('\n')
    expect([world.text('a'), world.text('b'), ...failures(results)]).toEqual([after, after, !line, !line])
  })

  test('goes to its line number despite a trailing space', async () => {
    const world = await createWorld({ a: 'x \ny\nx\n' })
    await world.turn([diff('a', '@@ -1 +1 @@', '-x', '+z')])
    expect(world.text('a')).toBe('z\ny\nx\n')
  })

  test('from git applies, whatever line git chose as its heading', async () => {
    const sheet = (n) =>
      `body {\n  a: 0;\n}\n${[1, 2, 3].map((i) => `.c${i} {\n  a: ${i === 3 ? n : 0};\n}\n`).join('')}`
    const world = await createWorld({ a: sheet(0) })
    world.sh('git init -q && git add a')
    world.put('a', sheet(1))
    const made = world.git('diff')
    world.put('a', sheet(0))
    await world.turn([diff('a', made)])
    expect(world.text('a')).toBe(sheet(1))
  })
})

describe('line numbers in one reply', () => {
  test.each([undefined, () => ({ allow: true })])('count in the version before it, in any order', async (ask) => {
    const lines = ['a', '}', '}', 'a', '', '}', 'b', '}']
    const choice = fc.constantFrom('keep', 'remove', 'insert', 'replace')
    const plan = fc.tuple(
      fc.array(choice, { minLength: 8, maxLength: 8 }),
      fc.shuffledSubarray([...lines.keys()], { minLength: 8 }),
    )
    const world = await createWorld()
    const property = fc.asyncProperty(plan, async ([choices, order]) => {
      const inserts = (at) => ['insert', 'replace'].includes(choices[at])
      const removes = (at) => ['remove', 'replace'].includes(choices[at])
      const reply = order.flatMap((at) => [
        ...(removes(at) ? [remove(at + 1, at + 1)] : []),
        ...(inserts(at) ? [insert(at + 1, 'a\n}')] : []),
      ])
      world.put('a', `${lines.join('\n')}\n`)
      await world.turn([read('a'), reply], { ask })
      const expected = lines.map((line, at) => (inserts(at) ? 'a\n}\n' : '') + (removes(at) ? '' : `${line}\n`))
      expect(world.text('a')).toBe(expected.join(''))
    })
    await fc.assert(property, { seed: 1, numRuns: 6 })
  })

  test('are not moved by a quoted edit or a move, and may not overlap', async () => {
    const world = await createWorld({ a: '1\n2\n3\n4\n5\n' })
    const reply = [edit('a', '1', '0\n1'), move('a', 'b'), remove(3, 4, 'b'), remove(4, 5, 'b')]
    const { results } = await world.turn([read('a'), reply])
    expect([world.text('b'), results.at(-1)]).toEqual(['0\n1\n2\n5\n', expect.stringMatching(/^Error: An earlier/)])
  })

  test('count alike in a unified diff', async () => {
    const world = await createWorld({ a: 'a\nx\nb\nx\nc\n' })
    await world.turn([read('a'), [insert(1, 'p\nq'), diff('a', '@@ -4 +4 @@', '-x', '+y')]])
    expect(world.text('a')).toBe('p\nq\na\nx\nb\ny\nc\n')
  })
})

describe('a placeholder', () => {
  const BODY = ['one()', 'two()', 'three()']
  const SOURCE = `start()\n${BODY.join('\n')}\nend()\n`
  const hunk = (line) => ['@@', ...BODY.map((old) => `-${old}`), '+check()', `+${line}`]

  test.each(['// ... existing code unchanged ...', '# rest of the function unchanged'])(
    '%s is refused',
    async (line) => {
      const world = await createWorld({ a: SOURCE })
      const { results } = await world.turn([
        read('a'),
        edit('a', BODY.join('\n'), `check()\n${line}`),
        diff('a', ...hunk(line)),
        patch('a', ...hunk(line)),
        envelope('*** Delete File: a', '*** Add File: a', '+start()', `+${line}`),
        search('one\\(\\)\\ntwo\\(\\)', { regex: true, replace: line }),
        [insert(2, line), remove(2, 4)],
      ])
      for (const result of results.slice(1)) expect(result).toMatch(/placeholder/)
      expect(world.text('a')).toContain(BODY.join('\n'))
    },
  )

  test.each([
    ['a()\n// ... existing code ...\nb()', 'c()\nd()\n// ... existing code ...'],
    ['f(1) // rest unchanged', 'g(2) // rest unchanged'],
    ['// Does nothing.', '// Returns its input unchanged.'],
    ['<b>Go</b>', '<button>Load more...</button>'],
    ['return copy(x)', 'return x  # unchanged'],
  ])('is not seen where %j becomes %j', async (before, after) => {
    const world = await createWorld({ a: `${before}\n` })
    await world.turn([edit('a', before, after)])
    expect(world.text('a')).toBe(`${after}\n`)
  })
})

test.skipIf(process.platform === 'win32')('a path written for a shell makes no twin', async () => {
  const world = await createWorld({ 'My Notes/a': 'a', 'app/[id]/a': 'a', 'odd\\ name/a': 'a' })
  const tree = world.tree()
  const paths = ['My\\ Notes/b', '"My Notes"/b', "'My Notes/b'", 'My" "Notes/b', 'app/\\[id\\]/b', 'a\\ b', 'app\\b']
  const { results } = await world.turn(
    paths.flatMap((path) => [write(path, 'b'), move('My Notes/a', path), envelope(`*** Add File: ${path}`, '+b')]),
  )
  for (const result of results) expect(result).toMatch(/^Error:.*shell/)
  expect(world.tree()).toEqual(tree)
  const real = await world.turn(
    ["it's.md", 'a\\x2db.mount', 'odd\\ name/b', '"A" side'].map((path) => write(path, 'b')),
  )
  expect(failures(real.results)).not.toContain(true)
})

describe('a file that has gone', () => {
  test.each([write('a', 'new'), envelope('*** Add File: a', '+new'), move('b', 'a')])(
    'is created by $name only once the model has been told, also in a later turn',
    async (create) => {
      const world = await createWorld({ a: 'old', b: 'new' })
      const { conversation } = await world.turn([read('a')])
      fs.rmSync(world.path('a'))
      const { last } = await world.turn([shell('echo'), [create, create]], { in: conversation })
      expect([last, world.tree()]).toEqual([expect.stringMatching(/^Error:.*deleted or moved/), ['b']])
      await world.turn([create], { in: conversation })
      expect(world.text('a')).toContain('new')
    },
  )

  test.each([call('remove_file', { path: 'a' }), move('a', 'b'), envelope('*** Delete File: a'), shell('rm a')])(
    'can be created at once after the model’s own $name',
    async (removal) => {
      const world = await createWorld({ a: 'old' })
      await world.turn([read('a'), removal, write('a', 'one'), [removal, write('a', 'two')]])
      expect(world.text('a')).toBe('two')
    },
  )
})

describe('line numbers from a read', () => {
  test('are saved by no tool', async () => {
    const text = 'host = local\nport = 80\nworkers = 2\n'
    const copy = '1\thost = local\n2\tport = 81\n3\tworkers = 2\n'
    const world = await createWorld({ a: text })
    const { results } = await world.turn([
      read('a'),
      write('a', copy),
      write('b', copy),
      write('new.js', '1\tconst a = 1\n2\tconst b = 2\n'),
      edit('a', 'port = 80', '2\tport = 81'),
      patch('a', '-port = 80', '+2\tport = 81'),
      insert(4, copy),
    ])
    for (const result of results.slice(1)) expect(result).toMatch(/^Error:.*line number/)
    expect([world.tree(), world.text('a')]).toEqual([['a'], text])
  })

  test('are told from a table', async () => {
    const world = await createWorld({ 'a.tsv': '1\t1\t1\n2\t2\t2\n' })
    const { results } = await world.turn([
      read('a.tsv'),
      write('a.tsv', '1\t1\t2\n2\t2\t3\n3\t3\t3\n'),
      write('b.txt', '1\tapple\n2\tpear\n3\tplum\n'),
      write('c.py', 'ROWS = """\n1\tfig\n2\tlime\n"""\n'),
      write('b.txt', '1\t1\tapple\n2\t2\tpear\n3\t3\tplum\n'),
    ])
    expect(failures(results)).toEqual([false, false, false, false, true])
  })
})

test.each([
  ['Size: 3\nBy: Ada', 'Size: 4\nBy: Ada', 'Size: 4  \nBy: Ada  \nEnd\n'],
  ['Size: 3\nBy: Ada', 'Size: 4\nNew\nBy: Ben', 'Size: 4  \nNew\nBy: Ben  \nEnd\n'],
  ['Size: 3\nBy: Ada', 'Size: 3\nBy: Ada\nNew', 'Size: 3  \nBy: Ada  \nNew  \nEnd\n'],
  ['Size: 3  \nBy: Ada', 'Size: 3\nBy: Ada', 'Size: 3\nBy: Ada  \nEnd\n'],
])('a Markdown line break stays unless it is quoted: %j to %j', async (from, to, after) => {
  const world = await createWorld({ 'a.md': 'Size: 3  \nBy: Ada  \nEnd\n' })
  await world.turn([edit('a.md', from, to)])
  expect(world.text('a.md')).toBe(after)
})

test('edits work after a formatter, but do not follow their text to another place', async () => {
  const world = await createWorld({ a: "f({a: 1, b: 'x'})\nn = 3\n" })
  const { results } = await world.turn([
    read('a'),
    () => world.put('a', 'f({\n  a: 1,\n  b: "x",\n});\nn = 3;\n'),
    edit('a', 'a: 1', 'a: 2'),
    edit('a', 'n = 3', 'n = 5'),
    () => world.put('a', `${world.text('a').replace('n = 5', 'n = 6')}other();\nmin = 5;\n`),
    edit('a', 'n = 5', 'n = 7'),
  ])
  expect(failures(results)).toEqual([false, false, false, true])
  expect(world.text('a')).toBe('f({\n  a: 2,\n  b: "x",\n});\nn = 6;\nother();\nmin = 5;\n')
})

describe('a notebook', () => {
  const NAME = 'a.ipynb'
  const DATA = 'QUJD'.repeat(900)
  const code = (source, outputs = []) => ({ cell_type: 'code', execution_count: null, metadata: {}, outputs, source })
  const plot = { output_type: 'display_data', data: { 'image/png': DATA, 'text/plain': ['<Figure>'] } }
  const note = (title) => ({ cell_type: 'markdown', source: `${title} ![](data:image/png;base64,${DATA})` })
  const first = code(['name = "é"\n', 'draw(name)'], [plot])
  const notebook = (cells, indent = 1) =>
    `${JSON.stringify({ cells, metadata: { x: 1 }, nbformat: 4, nbformat_minor: 4 }, null, indent)}\n`
      .replace('é', '\\u00e9')
      .replace(/("x": ?1)/, '$1.0')
      .replaceAll('\n', '\r\n')

  test.each([0, 1, 4])('is read and edited as cells, and keeps its other bytes (indent %i)', async (indent) => {
    const world = await createWorld({ [NAME]: notebook([first, note('Old'), code([]), code(['gone()'])], indent) })
    const { results } = await world.turn([
      read(NAME),
      edit(NAME, 'name = "é"\ndraw(name)', 'name = "é"\ndraw("a\\b", name)\nshow()'),
      patch(NAME, '@@ [cell 3: code]', '-', '+x = 1'),
      edit(NAME, '[cell 4: code]\ngone()\n', ''),
      edit(NAME, '[cell 2: markdown]\nOld', '[cell: code]\nnew()\n[cell 2: markdown]\nNew'),
    ])
    expect(results[0]).toMatch(/^1\t\[cell 1: code\]\n2\tname = "é"\n/)
    expect(results[0]).not.toContain('QUJD')
    const changed = { ...first, source: ['name = "é"\n', 'draw("a\\b", name)\n', 'show()'] }
    expect(world.text(NAME)).toBe(notebook([changed, code(['new()']), note('New'), code(['x = 1'])], indent))
  })

  test('is not broken by any tool', async () => {
    const world = await createWorld({ [NAME]: notebook([first]) })
    const { results } = await world.turn([
      read(NAME),
      edit(NAME, '<Figure>', 'other'),
      edit(NAME, '"nbformat": 4,', '"nbformat": 4'),
      search('draw', { replace: '"' }),
      remove(2, 2, NAME),
      write(NAME, 'draw()\n'),
      write('b.ipynb', '{"cells": ['),
    ])
    expect(failures(results.slice(1))).not.toContain(false)
    expect([world.tree(), world.text(NAME)]).toEqual([[NAME], notebook([first])])
  })
})
