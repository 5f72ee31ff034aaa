import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import iconv from 'iconv-lite'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { createWorld, edit, read, shell, write } from './support/world'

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
      'bad.pdf': '%PDF-1.4\n',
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
