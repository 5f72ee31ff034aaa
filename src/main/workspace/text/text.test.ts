import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { describe, expect, onTestFinished, test } from 'vitest'
import { decode, documentOf } from './codec'
import { rewrite, spliceLines } from './edit'
import { hunksOf } from './lines'
import { replaceText } from './match'
import { merge } from './merge'
import { applyPatch } from './patch'

const seeded = { seed: 20261, numRuns: 400 }
const utf8 = (text) => documentOf(Buffer.from(text), 'utf-8')
const replaced = (text, from, to, all = false) => replaceText(utf8(text), from, to, all).bytes.toString()

/** For each encoding, some of its letters, and byte sequences that it cannot decode or would encode differently. */
const ENCODINGS = {
  'utf-8': { letters: 'é中😀', broken: [[0xff], [0xe4, 0xb8], [0xc0, 0x80], [0xed, 0xa0, 0x80]], bom: true },
  'utf-16le': { letters: 'é上😀', broken: [[0x00, 0xd8]], bom: true },
  'utf-16be': { letters: 'é上😀', broken: [[0xd8, 0x00]], bom: true },
  'windows-1252': { letters: 'é€ß', broken: [[0x81], [0x9d]] },
  gbk: { letters: '中文乗', broken: [[0xff]] },
  shift_jis: { letters: '表ソ能', broken: [[0xfd], [0xed, 0x40]] },
}

const fileArbitrary = fc.constantFrom(...Object.entries(ENCODINGS)).chain(([encoding, { letters, broken, bom }]) => {
  const encode = (text) => iconv.encode(text, encoding)
  const word = fc.string({ unit: fc.constantFrom(...'ab \t$', ...letters), maxLength: 6 })
  const piece = fc.oneof(
    { weight: 4, arbitrary: word.map(encode) },
    { weight: 3, arbitrary: fc.constantFrom('\n', '\r\n', '\r').map(encode) },
    {
      weight: 1,
      arbitrary: fc.constantFrom(...broken).map((bytes) => Buffer.concat([Buffer.from(bytes), encode(' ')])),
    },
  )
  const bytes = fc.array(piece, { maxLength: 20 }).map((pieces) => Buffer.concat(pieces))
  const start = fc.constantFrom(...(bom ? ['', '\ufeff'] : [''])).map(encode)
  return fc.record({
    start,
    before: bytes,
    after: bytes,
    word,
    encoding: fc.constant(encoding),
    encode: fc.constant(encode),
  })
})

describe('bytes', () => {
  test('an edit changes only its own bytes', async () => {
    await fc.assert(
      fc.property(fileArbitrary, ({ start, before, after, word, encoding, encode }) => {
        const around = (text) => Buffer.concat([start, before, encode(text), after])
        const result = replaceText(documentOf(around('<OLD>'), encoding), '<OLD>', `<${word}>`, false)
        expect(result.bytes).toEqual(around(`<${word}>`))
      }),
      seeded,
    )
  })

  test('a rewrite keeps the bytes of all that it repeats', async () => {
    await fc.assert(
      fc.property(fileArbitrary, ({ start, before, after, word, encoding, encode }) => {
        const around = (text) => Buffer.concat([start, before, encode(text), after])
        const document = documentOf(around('<OLD>'), encoding)
        const result = rewrite(
          document,
          document.text.replace('<OLD>', () => `<${word}>`),
        )
        expect(result.bytes).toEqual(around(`<${word}>`))
      }),
      seeded,
    )
  })

  test('new lines take the ending of the line that they are in or follow', () => {
    expect(replaced('a\nb\r\nc\rd', 'b', 'b\nx')).toBe('a\nb\r\nx\r\nc\rd')
    expect(replaced('a\r\nb\nc\r\n', 'a\nb\nc', 'A\nb\nx\nc')).toBe('A\r\nb\nx\nc\r\n')
    expect(replaced('a\r\nb', 'b', 'b\nc')).toBe('a\r\nb\r\nc')
    expect(replaced('a\nb\n', 'a', 'a\r\nx')).toBe('a\nx\nb\n')
  })

  test('whole lines come and go without touching the final newline', () => {
    const spliced = (text, ...args) => spliceLines(utf8(text), ...args).raw
    expect(spliced('a\r\nb', 3, 0, 'c\n')).toBe('a\r\nb\r\nc')
    expect(spliced('a\r\nb', 2, 1, '')).toBe('a')
    expect(spliced('a\r\nb\r\n', 1, 0, 'x')).toBe('x\r\na\r\nb\r\n')
    expect(spliced('', 1, 0, 'x')).toBe('x\n')
  })

  test('text that the encoding cannot hold is named', () => {
    const document = documentOf(Buffer.from('caf\xe9\n', 'latin1'), 'windows-1252')
    expect(() => replaceText(document, 'caf', '中', false)).toThrow(/windows-1252, cannot hold "中"/)
  })

  test('the encoding setting applies to all but UTF', () => {
    expect(decode(Buffer.from('plain'), 'gbk').encoding).toBe('gbk')
    expect(decode(Buffer.from('中文'), 'gbk').encoding).toBe('utf-8')
    expect(decode(Buffer.from('\ufeffab', 'utf16le').swap16(), 'gbk')).toMatchObject({
      encoding: 'utf-16be',
      text: 'ab',
    })
  })
})

describe('matching', () => {
  test.each([
    [
      'spaces for tabs',
      '\tif x {\n\t\ta()\n\t}\n',
      '  if x {\n    a()\n  }',
      '  if x {\n    if y {\n      a()\n    }\n  }',
      '\tif x {\n\t\tif y {\n\t\t\ta()\n\t\t}\n\t}\n',
    ],
    [
      'tabs for spaces',
      'f:\n  if x:\n    a\n',
      '\tif x:\n\t\ta',
      '\tif x:\n\t\tif y:\n\t\t\ta',
      'f:\n  if x:\n    if y:\n      a\n',
    ],
    ['no indentation', 'f:\n    a\n    b\n', 'a\nb', 'if x:\n    a\nb', 'f:\n    if x:\n        a\n    b\n'],
    [
      'a start at the first word',
      '  if x:\n    a \n    b\n',
      'if x:\n    a\n    b',
      'if y:\n    a\n  else:\n    b',
      '  if y:\n    a \n  else:\n    b\n',
    ],
    ['punctuation in context', '“a” — b…  \nc\n', '"a" - b...\nc', '"a" - b...\nd', '“a” — b…  \nd\n'],
    ['part of a line', 'x “a…” y “b”\n', '"a..." y', '1', 'x 1 “b”\n'],
    ['a final newline', '\ta \n\tb\n', '  a\n', '', '\tb\n'],
    [
      'lines quoted flat',
      '  if a:\n    x = 1\n  y\n',
      'if a:\nx = 1\ny',
      'if a:\nx = 5\ny',
      '  if a:\n    x = 5\n  y\n',
    ],
    [
      'punctuation in a changed line',
      'say(“hi”) — x = 1',
      'say("hi") - x = 1',
      'say("hi") - x = 2',
      'say(“hi”) — x = 2',
    ],
    ['a last line without its end', 'a\nb', 'b\n', 'c\n', 'a\nc'],
    ['an exact match beside a loose one', '“a”\n"a"\n', '"a"', 'b', '“a”\nb\n'],
  ])('%s', (_, text, from, to, expected) => expect(replaced(text, from, to)).toBe(expected))

  test('several matches are an error that names their lines', () => {
    expect(() => replaced('a\nb\na\n', 'a', 'x')).toThrow(/2 places \(lines 1, 3\)/)
    expect(() => replaced('aaa', 'aa', 'x')).toThrow(/2 places/)
    expect(() => replaced(' a \n b\n  a \n  b\n', 'a\nb', 'x', true)).toThrow(/2 places/)
  })

  test('an edit that would have to guess is refused', () => {
    expect(() => replaced('if a:\n\tx = 10\n', 'if a:\n    x = 1', 'x')).toThrow(/not found/)
    expect(() => replaced('if a:\n  x\ny\n', 'if a:\nx\ny', 'if a:\nx\nz\ny')).toThrow(/how deep/)
    expect(() => replaced('a\rb\n\nc', 'b\n', '')).toThrow(/join a CR and an LF/)
    expect(() => applyPatch(utf8('a\n'), '--- /dev/null\n+++ b\n@@ -0,0 +1 @@\n+b\n')).toThrow(/it exists/)
    expect(() => applyPatch(utf8('a\n'), '--- a\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n')).toThrow(/remove_file/)
  })

  test('a miss quotes the nearest lines', () => {
    const text = `${'filler\n'.repeat(30)}total = price * count\n`
    expect(() => replaced(text, 'total = price + count', 'x')).toThrow('31\ttotal = price * count')
  })
})

describe('patches', () => {
  const line = fc.constantFrom('a', 'b', '', ' ', '-- x', '++ y', '@@ z', '\\ n', '```', 'é')
  const textWith = (ending) =>
    fc
      .tuple(fc.array(fc.tuple(line, ending), { maxLength: 25 }), fc.constantFrom('', 'a', 'end'))
      .map(([lines, tail]) => lines.flat().join('') + tail)
  const pairs = fc
    .constantFrom(['\n'], ['\r\n'], ['\n', '\r\n'])
    .chain((endings) => fc.tuple(...Array(2).fill(textWith(fc.constantFrom(...endings)))))

  test('one made by diff -u from A to B turns A into B', async () => {
    const folder = fs.mkdtempSync(join(tmpdir(), 'outrigger-test-'))
    onTestFinished(() => fs.rmSync(folder, { recursive: true }))
    await fc.assert(
      fc.property(pairs, fc.constantFrom('-u', '-U1', '-U0'), ([a, b], context) => {
        fc.pre(a !== b)
        fs.writeFileSync(join(folder, 'a'), a)
        fs.writeFileSync(join(folder, 'b'), b)
        const patch = spawnSync('diff', [context, 'a', 'b'], { cwd: folder, encoding: 'utf8' }).stdout
        const result = applyPatch(utf8(a), patch)
        // A patch without a CR does not say how its lines end, so they follow their neighbours.
        expect(patch.includes('\r') ? result.raw : result.text).toBe(patch.includes('\r') ? b : utf8(b).text)
      }),
      seeded,
    )
  })

  test('numbers may be wrong or missing, but never choose among places that they do not name', () => {
    expect(applyPatch(utf8('a\r\nb\r\nc'), '@@\n b\n-c\n+C\n').raw).toBe('a\r\nb\r\nC')
    expect(applyPatch(utf8('a\nb\n'), '@@ -9,9 +1 @@\r\n-a\r\n+A\r\n').raw).toBe('A\nb\n')
    expect(() => applyPatch(utf8('a\nb\na\n'), '@@ -9 +9 @@\n-a\n+x\n')).toThrow(/lines 1, 3/)
  })

  test('a lone CR inside a line of the patch is no line end to diff', () => {
    expect(applyPatch(utf8('p\nb\rc\nq\n'), '@@ -1,3 +1,3 @@\n p\n b\rc\n-q\n+Q\n').raw).toBe('p\nb\rc\nQ\n')
  })

  test('one for two files is refused', () => {
    const patch = '--- a\n+++ a\n@@ -1 +1 @@\n-a\n+A\n--- b\n+++ b\n@@ -1 +1 @@\n-b\n+B\n'
    expect(() => applyPatch(utf8('a\nb\n'), patch)).toThrow(/more than one file/)
  })
})

describe('merging', () => {
  test('hunks turn one text into the other', async () => {
    const lines = fc.array(fc.constantFrom(...'abcdef'), { maxLength: 30 })
    await fc.assert(
      fc.property(lines, lines, (before, after) => {
        const apply = (soFar, { start, end, newStart, newEnd }) =>
          soFar.toSpliced(start, end - start, ...after.slice(newStart, newEnd))
        expect(hunksOf(before, after).reduceRight(apply, before)).toEqual(after)
      }),
      seeded,
    )
  })

  test('changes to different lines both stay, even next to each other', async () => {
    await fc.assert(
      fc.property(fc.array(fc.constantFrom('nobody', 'ours', 'theirs'), { maxLength: 12 }), (editors) => {
        const version = (ending, ...who) =>
          editors.map((editor, n) => `${who.includes(editor) ? editor : 'line'} ${n}${ending}`).join('')
        const merged = merge(version('\n'), version('\n', 'ours'), utf8(version('\r\n', 'theirs')))
        expect(merged.raw).toBe(version('\r\n', 'ours', 'theirs'))
      }),
      seeded,
    )
  })

  test.each([
    ['the same line', 'a\n', 'b\n', 'c\n'],
    ['a line that the other removed', 'a\nb\nc\n', 'a\nB\nc\n', 'a\nc\n'],
    ['one removal made twice', 'a\nx\nx\nx\nb\n', 'a\nx\nx\nb\n', 'A\nx\nx\nb\n'],
    ['one insertion made twice', 'a\nb\n', 'a\nz\nb\n', 'a\nz\nB\n'],
    ['insertions at one point', 'a\n', 'a\nb\n', 'a\nc\n'],
    ['lines that would run together', 'a\n', 'a\nb\n', 'A'],
  ])('%s is a conflict', (_, base, ours, theirs) => expect(merge(base, ours, utf8(theirs))).toBeUndefined())
})
