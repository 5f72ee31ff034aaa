import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { documentOf } from './codec'
import { mergeBytes } from './merge'

const seeded = { seed: 20263, numRuns: 500 }
const STRAY = { 'utf-8': [0xe9], 'utf-16le': [0, 0xd8], 'utf-16be': [0xd8, 0], 'windows-1252': [0x81] }
const ENCODINGS = Object.keys(STRAY)
const ENDINGS = ['\n', '\r\n', '\r']

function merged(...versions) {
  const [base, ours, theirs] = versions.map((text) => documentOf(Buffer.from(text, 'latin1'), 'utf-8'))
  return mergeBytes({ base, ours, theirs })?.toString('latin1')
}

test('each line keeps the bytes of the version that it comes from', async () => {
  const variant = fc.record({ ending: fc.constantFrom(...ENDINGS), isStray: fc.boolean() })
  const row = fc.record({ editor: fc.constantFrom('nobody', 'ours', 'theirs'), old: variant, fresh: variant })
  const files = fc.record({
    encoding: fc.constantFrom(...ENCODINGS),
    rows: fc.array(row, { maxLength: 8 }),
    hasBom: fc.boolean(),
    tail: fc.constantFrom('', 'end'),
  })
  await fc.assert(
    fc.property(files, ({ encoding, rows, hasBom, tail }) => {
      const encode = (text) => iconv.encode(text, encoding)
      const lineOf = (text, { ending, isStray }) => [
        encode(text),
        Buffer.from(isStray ? STRAY[encoding] : []),
        encode(`.${ending}`),
      ]
      // Every version is mixed from its first lines on, so that no merge is refused for mixing it.
      const head = ENDINGS.flatMap((ending, n) => lineOf(`é ${n}`, { ending, isStray: n === 0 }))
      const version = (...who) =>
        Buffer.concat([
          encode(hasBom && encoding.startsWith('utf') ? '\ufeff' : ''),
          ...head,
          ...rows.flatMap(({ editor, old, fresh }, n) =>
            who.includes(editor) ? lineOf(`${editor} ${n}`, fresh) : lineOf(`line ${n}`, old),
          ),
          encode(tail),
        ])
      const [base, ours, theirs] = [version(), version('ours'), version('theirs')].map((bytes) =>
        documentOf(bytes, encoding),
      )
      expect(mergeBytes({ base, ours, theirs })).toEqual(version('ours', 'theirs'))
    }),
    seeded,
  )
})

test('a merge of files that each have one format is a conflict or has one format', async () => {
  const format = fc.record({ encoding: fc.constantFrom(...ENCODINGS), ending: fc.constantFrom(...ENDINGS) })
  const lines = fc.subarray(['a', 'bé', 'c', 'dé', 'e', 'fé'])
  const write = (texts, { encoding, ending }) => iconv.encode(texts.map((text) => text + ending).join(''), encoding)
  const versions = fc
    .tuple(format, format)
    .chain((formats) => fc.array(fc.tuple(lines, fc.constantFrom(...formats)), { minLength: 3, maxLength: 3 }))
  await fc.assert(
    fc.property(versions, (all) => {
      const [base, ours, theirs] = all.map(([texts, own]) => documentOf(write(texts, own), own.encoding))
      const result = mergeBytes({ base, ours, theirs })
      if (!result) return
      const isIn = ({ encoding }, { ending }) =>
        new RegExp(`^([a-f]é?${ending})*$`).test(iconv.decode(result, encoding))
      expect(all.some(([, one]) => all.some(([, other]) => isIn(one, other)))).toBe(true)
    }),
    { ...seeded, numRuns: 3000 },
  )
})

test('a BOM stays in front of a line that is put first', () => {
  expect(merged('a\nb\n', '\xef\xbb\xbfa\nb\n', 'top\na\nb\n')).toBe('\xef\xbb\xbftop\na\nb\n')
  expect(merged('\xef\xbb\xbfa\nb\n', 'a\nb\n', '\xef\xbb\xbfA\nb\n')).toBe('A\nb\n')
})

test('a stray byte comes back into UTF-8', () => {
  expect(merged('\xc3\xa9\nb\n', '\xc3\xa9\n\xe9\nb\n', '\xc3\xa9\nb\n\xc3\xa0\n')).toBe(
    '\xc3\xa9\n\xe9\nb\n\xc3\xa0\n',
  )
})

test.each([
  ['an LF line for a file that became CRLF', 'a\n', 'a\nb\n', 'a\r\n'],
  ['a legacy line for a file that gained a BOM', 'a\n', 'a\n\xe9\n', '\xef\xbb\xbfa\n'],
  ['a legacy line for a file in another legacy encoding', '\xe9\na\n', '\xe9\na\n\xe8\n', '\x82\na\n'],
  ['a CR that would join an LF', 'x\r\na\nb\n', 'x\r\na\rb\n', 'x\r\na\n\n'],
])('%s is a conflict', (_, base, ours, theirs) => expect(merged(base, ours, theirs)).toBeUndefined())
