import fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { detect } from '../src/main/workspace/text/encoding'
import { isKeptAttribute } from '../src/main/workspace/write/attributes'
import { call, createWorld, edit, read, search, shell } from './support/world'

const CODE = 'function add(a, b) {\n  return a + b // the sum of both values\n}\n'.repeat(30)
const FRENCH = '# Préférences générales : créées à la première exécution\n# Dernière révision validée en février\n'
const latin1 = (text) => Buffer.from(text, 'latin1')
const find = (pattern, options = {}) => call('find_files', { pattern, ...options })
const pathsIn = (result) => result.split('\n').filter((line) => line && !line.startsWith('['))

describe('encodings', () => {
  test.each([
    ['a form feed', `${CODE}\f\n`],
    ['colours', '\x1b[31mfailed\x1b[0m\n'],
    ['a charset', '<meta charset="iso-8859-1">\n'],
    ['the start of a bitmap', 'BMI,weight\n'],
    ['the start of a GIF', 'GIF89a is a format\n'],
    ['the start of a PDF', '%PDF-1.4 is how a PDF starts\n'],
    ['a NUL', "const S = '\0'\n"],
    ['a stray byte', Buffer.concat([Buffer.from('naïve résumé, it'), latin1('\x92s\n')])],
  ])('UTF-8 with %s is read, searched and written as UTF-8', async (_, start) => {
    const file = (word) => Buffer.concat([Buffer.from(start), Buffer.from(`${word}\n`)])
    const world = await createWorld({ a: file('TODO') })
    const { results } = await world.turn([
      read('a'),
      edit('a', 'TODO', 'déjà'),
      search('déjà'),
      search('déjà', { replace: 'Ünï' }),
    ])
    expect(results[0]).toMatch(/\tTODO$/)
    expect(results[2]).toMatch(/^\d+: déjà$/m)
    expect(world.bytes('a')).toEqual(file('Ünï'))
  })

  test('any valid UTF-8 without NULs is UTF-8', () => {
    const starts = fc.constantFrom('', 'BM', 'MZ', 'ID3', '%PDF-', '\x1b$B', '# coding: gbk\n', '+AGE-')
    const property = fc.property(starts, fc.string({ unit: 'binary' }), (start, text) => {
      expect(detect(Buffer.from(start + text.replaceAll('\0', '')), 'auto').encoding).toBe('utf-8')
    })
    fc.assert(property, { seed: 1, numRuns: 500 })
  })

  test.each([
    ['windows-1252', FRENCH, 'où ça'],
    ['windows-1252', `BMI;\x1b[0m${FRENCH}`, 'où ça'],
    ['windows-1252', '<?xml version="1.0" encoding="ISO-8859-1"?>\n<a>é</a>\n', 'où ça'],
    ['gbk', '// 这是一个配置文件，请不要修改其中的内容\n', '重试次数'],
    ['shift_jis', '// このファイルは変更しないでください\n', '削除'],
    ['windows-1251', '// Это файл настроек, не изменяйте его\n', 'Привет'],
    ['utf-16le', '', 'déjà'],
    ['utf-16be', '\ufeff', 'déjà'],
  ])('%s is recognised among much code', async (encoding, start, word) => {
    const file = (last) => iconv.encode(`${start}${CODE}${last}\n`, encoding)
    const world = await createWorld({ a: file('TODO') })
    const { results } = await world.turn([search('TODO'), read('a'), edit('a', 'TODO', word)])
    expect(results[0]).toMatch(/^\d+: TODO$/m)
    expect(world.bytes('a')).toEqual(file(word))
  })

  test('a weak guess takes no new non-ASCII text until the setting names the encoding', async () => {
    const world = await createWorld({ a: latin1('temp = 20 °C\nTODO\n') })
    const { results } = await world.turn([
      read('a'),
      edit('a', 'TODO', 'café'),
      search('TODO', { replace: 'café' }),
      edit('a', '20', '21'),
    ])
    for (const refusal of results.slice(1, 3)) expect(refusal).toMatch(/^Error: .*"encoding"/)
    expect(world.bytes('a')).toEqual(latin1('temp = 21 °C\nTODO\n'))
    world.configure({ encoding: 'windows-1252' })
    await world.turn([read('a'), edit('a', 'TODO', 'café')])
    expect(world.bytes('a')).toEqual(latin1('temp = 21 °C\ncafé\n'))
  })

  test.each(['utf-8', 'windows-1252'])('a big file in %s is judged where its ASCII ends', async (encoding) => {
    const start = `BM \x1b[0m${'x'.repeat(1000)}\n`.repeat(21_000)
    const world = await createWorld({ a: iconv.encode(start + FRENCH, encoding) })
    expect((await world.turn([read('a', { start_line: 21_001 })])).last).toContain('Préférences générales')
  })
})

describe.runIf(process.platform === 'linux')('attributes', () => {
  const ACCESS = 'system.posix_acl_access'
  // The owner and user 33 may read and write, and the group may not.
  const LIST = '0200000001000600ffffffff020006002100000004000000ffffffff10000600ffffffff20000000ffffffff'
  async function setUp() {
    const xattr = await import('@napi-rs/xattr')
    const world = await createWorld({ a: 'one\n' })
    const set = (path, name, hex) => xattr.setAttributeSync(world.path(path), name, Buffer.from(hex, 'hex'))
    const attributes = (path) =>
      Object.fromEntries(
        xattr
          .listAttributesSync(world.path(path))
          .map((name) => [name, xattr.getAttributeSync(world.path(path), name).toString('hex')]),
      )
    return { ...world, set, attributes }
  }

  test('stay through a save, which is still a rename, and through its undo', async () => {
    const world = await setUp()
    world.set('a', ACCESS, LIST)
    world.set('a', 'user.tag', '00ff')
    const before = world.attributes('a')
    const { ino } = fs.statSync(world.path('a'))
    await world.turn([read('a'), edit('a', 'one', 'two')])
    expect([world.text('a'), world.attributes('a')]).toEqual(['two\n', before])
    expect(fs.statSync(world.path('a')).ino).not.toBe(ino)
    await world.cli(['undo'])
    expect([world.text('a'), world.attributes('a')]).toEqual(['one\n', before])
  })

  test('stay through a move and an edit in one reply', async () => {
    const world = await setUp()
    world.set('a', ACCESS, LIST)
    await world.turn([read('a'), [call('move_path', { from: 'a', to: 'b' }), edit('b', 'one', 'two')]])
    expect([world.text('b'), world.attributes('b')[ACCESS]]).toEqual(['two\n', LIST])
  })

  test.each([
    ['a tool', call('remove_dir', { path: 'd', recursive: true })],
    ['a command', shell('rm -r d')],
  ])('undo brings back the attributes of what %s removed, and adds no access list', async (_, removal) => {
    const world = await setUp()
    fs.mkdirSync(world.path('d'))
    for (const name of ['d/listed', 'd/plain']) fs.writeFileSync(world.path(name), 'one\n')
    world.set('d/listed', ACCESS, LIST)
    world.set('d', ACCESS, LIST.replace('01000600', '01000700'))
    world.set('.', 'system.posix_acl_default', LIST.replace('01000600', '01000700'))
    for (const name of ['d', 'd/listed']) world.set(name, 'user.xdg.tags', '00ff')
    world.set('d/listed', 'user.empty', '')
    fs.chmodSync(world.path('d/listed'), 0o440)
    const all = () => ['d', 'd/listed', 'd/plain'].map(world.attributes)
    const before = all()
    await world.turn([removal])
    expect(fs.existsSync(world.path('d'))).toBe(false)
    await world.cli(['undo'])
    expect(all()).toEqual(before)
  })

  const removal = call('remove_file', { path: 'a' })
  const write = (content) => call('write_file', { path: 'a', content })
  test.each([
    ['another file', [removal, write('two\n')]],
    ['the same text', [removal, write('one\n')]],
    ['a move', [[removal, call('move_path', { from: 'b', to: 'a' })]]],
    ['a command', [shell('mv b a')]],
    ['a command, with a file of two names', [shell('mv b a && ln a ../outside/a')]],
  ])('come back to a file that was replaced by %s', async (_, steps) => {
    const world = await setUp()
    world.put('b', 'other\n')
    world.put('../outside/kept', '')
    world.set('a', ACCESS, LIST)
    world.set('a', 'user.tag', '01')
    world.set('b', 'user.tag', '02')
    const before = ['a', 'b'].map(world.attributes)
    await world.turn(steps)
    expect(world.attributes('a')['user.tag']).not.toBe('01')
    await world.cli(['undo', '--yes'])
    expect([world.text('a'), ...['a', 'b'].map(world.attributes)]).toEqual(['one\n', ...before])
  })

  test('that the user has set or removed since an edit stay so through its undo', async () => {
    const world = await setUp()
    const { removeAttributeSync } = await import('@napi-rs/xattr')
    for (const name of ['user.changed', 'user.removed']) world.set('a', name, '01')
    await world.turn([read('a'), edit('a', 'one', 'two')])
    for (const name of ['user.changed', 'user.added']) world.set('a', name, '02')
    removeAttributeSync(world.path('a'), 'user.removed')
    await world.cli(['undo'])
    expect([world.text('a'), world.attributes('a')]).toEqual(['one\n', { 'user.changed': '02', 'user.added': '02' }])
  })

  test('of macOS are all kept, but for those that only the system sets', () => {
    const names = ['com.apple.metadata:_kMDItemUserTags', 'com.apple.quarantine', 'com.apple.provenance']
    expect(names.map((name) => isKeptAttribute(name, 'darwin'))).toEqual([true, true, false])
  })

  test('a saved file does not gain the default list of its folder', async () => {
    const world = await setUp()
    world.set('.', 'system.posix_acl_default', LIST)
    await world.turn([read('a'), edit('a', 'one', 'two')])
    expect([world.text('a'), world.attributes('a')[ACCESS]]).toEqual(['two\n', undefined])
  })
})

describe('search', () => {
  test('counts a lone CR as a line end, as a read does', async () => {
    const world = await createWorld({ a: 'x,"1\r2"\nkeep\nleaver\n', b: 'one\rtwo\r' })
    const { results } = await world.turn([search('leaver'), read('a'), search('one\ntwo')])
    expect(results[0]).toContain('4: leaver')
    expect(results[1]).toContain('4\tleaver')
    expect(results[2]).toContain('1: one\n2: two')
  })

  test('brackets are a name where one has them, and otherwise a class', async () => {
    const routes = ['[id]', '[...slug]', '[[...all]]', '[post-id]', '(group)', 'i'].map(
      (name) => `app/${name}/page.tsx`,
    )
    const world = await createWorld(Object.fromEntries([...routes, 'a.c', 'a.h', 'a.o'].map((name) => [name, 'x\n'])))
    const found = async (step) => pathsIn((await world.turn([step])).last)
    for (const route of routes) expect(await found(find(route))).toEqual([route])
    expect(await found(find('*.[ch]'))).toEqual(['a.c', 'a.h'])
    expect(await found(find('app/{[id],i}/*.[jt]sx'))).toEqual([routes[0], routes[5]])
    expect(await found(find('app/\\[id\\]/*'))).toEqual([routes[0]])
    expect(await found(find(routes[3], { path: 'app/[post-id]' }))).toEqual([routes[3]])
    expect(await found(search('x', { glob: '**/[id]/*' }))).toEqual([routes[0], '1: x'])
  })

  test('~ is the home folder in globs and in a working folder', async () => {
    const world = await createWorld({ 'src/a.ts': 'x\n', '../outside/b.md': 'x\n' })
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, world.base)
    onTestFinished(() => void vi.unstubAllEnvs())
    const { results } = await world.turn([
      find('~/project/**/*.ts'),
      search('x', { path: 'src', glob: '~/project/src/*.ts' }),
      shell('pwd', { cwd: '~/project/src' }),
    ])
    expect(results.slice(0, 2).map((result) => pathsIn(result)[0])).toEqual(['src/a.ts', 'src/a.ts'])
    expect(results[2]).toContain(world.path('src'))
    expect((await world.turn([find('~/outside/*.md')], { yes: false })).last).toMatch(/^Denied/)
    const allowed = await world.turn([find('~/outside/*.md')], { ask: () => ({ allow: true }) })
    expect(pathsIn(allowed.last)).toEqual([join(world.outside, 'b.md')])
  })

  test('a replace in too many files is refused', async () => {
    const world = await createWorld(Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`f${n}`, 'old\n'])))
    expect((await world.turn([search('old', { replace: 'new' })])).last).toMatch(/^Error: .*more than 5000 files/)
  })
})

test('the scanned pages of a PDF are named, with or without a stamp', async () => {
  const text = (words) => `BT /F 12 Tf 50 700 Td (${words}) Tj ET`
  const scan = 'q 600 0 0 800 0 0 cm /I Do Q'
  const pages = [text('Typed'), scan, `${scan} ${text('Stamp')}`, '']
  const stream = (data, more = '') => `<< ${more} /Length ${data.length} >>\nstream\n${data}\nendstream`
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count 4 /Kids [${pages.map((_, n) => `${5 + 2 * n} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    stream('abcd', '/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8'),
    ...pages.flatMap((content, n) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents ${6 + 2 * n} 0 R ` +
        '/Resources << /Font << /F 3 0 R >> /XObject << /I 4 0 R >> >> >>',
      stream(content),
    ]),
  ]
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join('')
  const world = await createWorld({ 'a.pdf': `%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n` })
  const { last } = await world.turn([read('a.pdf')])
  const shown = last.split(/\[Page \d\]/).slice(1)
  expect(shown.map((page) => page.includes('scan'))).toEqual([false, true, true, false])
  expect(shown[2]).toContain('Stamp')
})
