import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import iconv from 'iconv-lite'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { call, createWorld, edit, read, shell, write } from './support/world'

const isWindows = process.platform === 'win32'
const numbered = (count, line = (n) => `line ${n}`) =>
  Array.from({ length: count }, (_, n) => `${line(n + 1)}\n`).join('')

function pdfSaying(words) {
  const stream = `BT /F1 12 Tf 20 50 Td (${words}) Tj ET`
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>',
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
  ]
  return `%PDF-1.4\n${objects.map((body, n) => `${n + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer\n<</Root 1 0 R>>\n%%EOF\n`
}

describe('read_file', () => {
  test('numbers lines, and says where to go on', async () => {
    const world = await createWorld({ a: '\ufeffone\r\ntwo\rthree', long: numbered(3000), empty: '' })
    const { results } = await world.turn([
      [read('a'), read('a', { start_line: 2, end_line: 2 }), read('a', { start_line: 4 }), read('long'), read('empty')],
    ])
    expect(results.slice(0, 2)).toEqual(['1\tone\n2\ttwo\n3\tthree', '2\ttwo'])
    expect(results[2]).toMatch(/^Error:.*has 3 lines/)
    expect(results[3]).toMatch(/\n1990\tline 1990\n\[Lines 1-1990 of 3000\. Go on with start_line=1991\.\]$/)
    expect(results[4]).toBe('empty is empty.')
  })

  test('streams a range of a file too large to edit', async () => {
    const world = await createWorld({
      big: Buffer.from(`\ufeff${numbered(120_000, (n) => `上${n} ${'x'.repeat(85)}\r`)}`, 'utf16le'),
    })
    const { results } = await world.turn([
      read('big', { start_line: 119_999, end_line: 119_999 }),
      edit('big', 'x', 'y'),
    ])
    expect(results[0]).toBe(`119999\t上119999 ${'x'.repeat(85)}`)
    expect(results[1]).toMatch(/^Error:.*limit of 20\.0 MB/)
  })

  test('shows an image scaled down, a PDF as text, and another binary as type and size', async () => {
    const picture = await sharp({ create: { width: 4000, height: 2000, channels: 3, background: 'red' } })
      .jpeg()
      .toBuffer()
    const files = {
      photo: picture,
      'a.pdf': pdfSaying('Hello there'),
      'a.bin': Buffer.alloc(2048),
      'bad.png': picture.subarray(0, 20),
      'bad.pdf': '%PDF-1.4\n1 0 obj\n',
    }
    const { results, entries } = await (await createWorld(files)).turn([Object.keys(files).map((name) => read(name))])
    const [image] = entries.find(({ images }) => images).images
    expect(await sharp(Buffer.from(image.base64, 'base64')).metadata()).toMatchObject({ width: 1568, height: 784 })
    expect(results[1]).toBe('1\t[Page 1]\n2\tHello there')
    expect(results[2]).toMatch(/application\/octet-stream, 2\.0 KB/)
    for (const result of results.slice(3)) expect(result).toMatch(/^Error:.*could not be read as/)
  })

  test.skipIf(isWindows)('refuses a pipe, a folder and a loop of links', async () => {
    const world = await createWorld()
    execFileSync('mkfifo', [world.path('pipe')])
    fs.symlinkSync('loop', world.path('loop'))
    const { results } = await world.turn([read('pipe'), write('pipe', 'x'), read('.'), read('loop')])
    expect(results).toEqual([/a pipe/, /a pipe/, /list_files/, /loop/].map((cause) => expect.stringMatching(cause)))
  })
})

describe('write_file', () => {
  test('replaces only what the model has seen whole, also in parts or through its own edits', async () => {
    const world = await createWorld({ a: 'one\ntwo\n' })
    const steps = [
      write('a', 'x\n'),
      read('a', { end_line: 1 }),
      write('a', 'x\n'),
      read('a', { start_line: 2 }),
      edit('a', 'one', '1'),
      write('a', 'x\n'),
    ]
    const { results } = await world.turn(steps)
    expect([0, 2, 5].map((index) => results[index].split(' ')[0])).toEqual(['Error:', 'Error:', 'Wrote'])
  })

  test('a read in the same reply does not count, since the model wrote before it saw it', async () => {
    const world = await createWorld({ a: 'notes\n' })
    await world.turn([[read('a'), write('a', 'x\n')]])
    expect(world.text('a')).toBe('notes\n')
  })

  test('what the user saved stays through rewrite after rewrite, across turns', async () => {
    const world = await createWorld({ a: 'a\nb\nc\n' })
    const { conversation } = await world.turn([
      read('a'),
      () => world.put('a', 'a\nb\nmine\n'),
      write('a', '1\nb\nc\n'),
    ])
    await world.turn([write('a', '2\nb\nc\n')], { in: conversation })
    expect(world.text('a')).toBe('2\nb\nmine\n')
  })

  test.each([
    '// ... rest of the code unchanged ...',
    '# ...',
    '<!-- existing content here -->',
    '/* 其余代码保持不变 */',
    '[... other functions ...]',
    'f() { /* ... existing code ... */ }',
    'pass  # rest unchanged',
    'rest of the file unchanged',
  ])('refuses %s in place of text that it drops, but not as an addition', async (line) => {
    const world = await createWorld({ a: numbered(9) })
    const { results } = await world.turn([
      read('a'),
      write('a', `line 1\n${line}\nline 9\n`),
      write('a', `${numbered(9)}${line}\n`),
    ])
    expect(results.slice(1).map((text) => text.split(' ')[0])).toEqual(['Error:', 'Wrote'])
  })

  test('takes spread syntax and ordinary comments for what they are', async () => {
    const world = await createWorld({ a: numbered(9) })
    const content = '// Sums the list.\nconst all = [\n  ...rest,\n  ...existing.items,\n  [...previous, 1],\n]\n'
    await world.turn([read('a'), write('a', content)])
    expect(world.text('a')).toBe(content)
  })

  test('a new file takes the encoding setting', async () => {
    const world = await createWorld()
    world.configure({ encoding: 'gbk' })
    await world.turn([write('a', '中文\n'), edit('a', '文', '国')])
    expect(world.bytes('a')).toEqual(iconv.encode('中国\n', 'gbk'))
  })
})

describe('apply_diff', () => {
  test('conflicts with a save of the same line, even where its text still matches', async () => {
    const world = await createWorld({ a: 'x = 1\n' })
    const { last } = await world.turn([read('a'), () => world.put('a', 'x = 10\n'), edit('a', 'x = 1', 'x = 2')])
    expect([last.split(' ')[0], world.text('a')]).toEqual(['Error:', 'x = 10\n'])
  })

  test('edits text that a command has made since the read', async () => {
    const world = await createWorld({ a: 'one\n' })
    await world.turn([read('a'), shell('echo two >> a'), edit('a', 'two', '2')])
    expect(world.text('a')).toMatch(/^one\n2\r?\n$/)
  })

  test('merges a save made during the review', async () => {
    const world = await createWorld({ a: 'a\nb\n' })
    const { last } = await world.turn([edit('a', 'a', 'A')], {
      ask: () => (world.put('a', 'a\nb\nmine\n'), { allow: true }),
    })
    expect(world.text('a')).toBe('A\nb\nmine\n')
    expect(last).toContain('merged')
  })
})

describe('line edits', () => {
  const insert = (line, content) => call('insert_code', { path: 'a', line, content })
  const remove = (start_line, end_line) => call('delete_code', { path: 'a', start_line, end_line })

  test('count in what the model saw plus its earlier replies, wherever the user has moved those lines', async () => {
    const world = await createWorld({ a: 'a\r\nb\r\nc\r\n' })
    await world.turn([
      read('a'),
      () => world.put('a', 'mine\r\nmine\r\na\r\nb\r\nc\r\n'),
      [insert(2, 'x\ny'), remove(2, 2)],
      insert(5, 'z'),
    ])
    expect(world.text('a')).toBe('mine\r\nmine\r\na\r\nx\r\ny\r\nc\r\nz\r\n')
  })

  test('are refused out of range, on a line that the user changed, and on numbers from a search that have gone stale', async () => {
    const world = await createWorld({ a: 'a\nb\n' })
    const stale = [call('search_in_files', { query: 'b' }), () => world.put('a', 'mine\na\nb\n'), remove(2, 2)]
    const { results } = await world.turn([
      ...stale,
      read('a'),
      insert(5, 'x'),
      remove(3, 4),
      remove(2, 1),
      remove(0, 1),
      () => world.put('a', 'mine\na\nB\n'),
      remove(3, 3),
    ])
    expect(results.map((text) => text.startsWith('Error:'))).toEqual([false, true, false, true, true, true, true, true])
    expect(world.text('a')).toBe('mine\na\nB\n')
  })
})

describe.skipIf(isWindows)('removing and moving', () => {
  const move = (from, to) => call('move_path', { from, to })

  test('each mistake names the way out', async () => {
    const world = await createWorld({ 'd/a': 'a', b: 'b' })
    fs.symlinkSync('d', world.path('link'))
    const mistakes = [
      [call('remove_file', { path: 'd' }), /remove_dir/],
      [call('remove_file', { path: 'none' }), /does not exist/],
      [call('remove_dir', { path: 'link/', recursive: true }), /remove_file/],
      [call('remove_dir', { path: 'd' }), /recursive/],
      [call('remove_dir', { path: 'd/..', recursive: true }), /project itself/],
      [call('remove_dir', { path: '..', recursive: true }), /project itself/],
      [move('b', 'd'), /never overwrites/],
      [move('d', 'd/e'), /into itself/],
      [move('d/a', 'b/a'), /not a folder/],
    ]
    const { results } = await world.turn(mistakes.map(([step]) => step))
    expect(results).toEqual(
      mistakes.map(([, advice]) => expect.stringMatching(new RegExp(`^Error:.*${advice.source}`))),
    )
    expect(world.text('link/a') + world.text('b')).toBe('ab')
  })

  test('a removed folder takes its links along, but not what they point to', async () => {
    const world = await createWorld({ 'd/a': 'a', '../outside/kept': 'kept' })
    fs.symlinkSync(world.outside, world.path('d/link'))
    await world.turn([call('remove_dir', { path: 'd', recursive: true })])
    expect([world.tree(), world.text('../outside/kept')]).toEqual([[], 'kept'])
  })

  test('a moved folder keeps its files themselves, its modes, links and empty folders', async () => {
    const world = await createWorld({ 'd/a': 'a\n' })
    fs.mkdirSync(world.path('d/empty'), 0o750)
    fs.symlinkSync('a', world.path('d/link'))
    const { ino, mtimeMs } = fs.statSync(world.path('d/a'))
    const check = () => void expect(fs.statSync(world.path('x/y/a'))).toMatchObject({ ino, mtimeMs })
    const { reason } = await world.turn([read('d/a'), move('d', 'x/y'), check, write('x/y/a', 'b\n')])
    expect([reason, world.tree()]).toEqual(['done', ['x', 'x/y', 'x/y/a', 'x/y/empty', 'x/y/link']])
    expect([world.text('x/y/link'), fs.statSync(world.path('x/y/empty')).mode & 0o777]).toEqual(['b\n', 0o750])
  })

  test('one review covers a swap, an edit of what moved, and the removal of the folder that it emptied', async () => {
    const world = await createWorld({ a: 'a', b: 'b', 'd/c': 'c' })
    fs.chmodSync(world.path('a'), 0o755)
    const reply = [
      move('a', 't'),
      move('b', 'a'),
      move('t', 'b'),
      move('d/c', 'c'),
      edit('c', 'c', 'C'),
      call('remove_dir', { path: 'd' }),
    ]
    const { questions } = await world.turn([reply], { ask: () => ({ allow: true }) })
    expect([questions.length, world.tree().map(world.text)]).toEqual([1, ['b', 'a', 'C']])
    expect(['a', 'b'].map((name) => fs.statSync(world.path(name)).mode & 0o100)).toEqual([0, 0o100])
  })

  test('a file can give way to a folder of its name', async () => {
    const world = await createWorld({ a: 'a' })
    await world.turn([[call('remove_file', { path: 'a' }), write('a/b', 'b')]], { ask: () => ({ allow: true }) })
    expect(world.tree()).toEqual(['a', 'a/b'])
  })
})

test('a file that the user has saved since the read is not removed', async () => {
  const world = await createWorld({ a: 'a\n' })
  const { last } = await world.turn([read('a'), () => world.put('a', 'a\nmine\n'), call('remove_file', { path: 'a' })])
  expect([last.split(' ')[0], world.text('a')]).toEqual(['Error:', 'a\nmine\n'])
})

test('the agent’s own edits never change how a file is read', async () => {
  const world = await createWorld({ a: Buffer.from('caf\xe9\nx = 1\n', 'latin1') })
  const { results } = await world.turn([
    read('a'),
    edit('a', 'x = 1', 'été'),
    read('a'),
    write('b', 'BM \u001b[0m'),
    edit('b', 'BM', 'é'),
  ])
  expect(results[2]).toMatch(/^1\tcafé\n2\tété\n\[Read as /)
  expect(world.text('b')).toBe('é \u001b[0m')
})
