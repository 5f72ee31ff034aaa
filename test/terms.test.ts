import Sqlite from 'better-sqlite3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { indexedText, marksIn, matchOf, snippetOf } from '../src/main/memory/terms'
import { TOKENIZER } from '../src/main/store/memory-schema'

const db = new Sqlite(':memory:').exec(`CREATE VIRTUAL TABLE texts USING fts5 (terms, tokenize = '${TOKENIZER}')`)

function finds(text, query, options) {
  db.prepare('INSERT OR REPLACE INTO texts (rowid, terms) VALUES (1, ?)').run(indexedText(text))
  const match = matchOf(query, options)
  return match !== undefined && db.prepare('SELECT 1 FROM texts WHERE texts MATCH ?').get(match) !== undefined
}
const marked = (text, query, options) => marksIn(text, query, options).map((mark) => text.slice(...mark))

test.each([
  ['call parseConfig()', 'config', 'Config'],
  ['call parseConfig()', 'PARSECONFIG', 'parseConfig'],
  ['parseHTTPResponse', 'http', 'HTTP'],
  ['a snake_case name', 'case', 'case'],
  ['请修复login页面', '修复', '修复'],
  ['请修复login页面', 'login', 'login'],
  ['東京で設定を変更', '設定', '設定'],
  ['ｻｰﾊﾞｰ', 'サーバー', 'ｻｰﾊﾞｰ'],
  ['서버를 시작', '서버', '서버'],
  ['ฉันชอบภาษาไทย', 'ภาษา', 'ภาษา'],
  ['the Café', 'cafe', 'Café'],
  ['the cafe\u0301', 'CAFÉ', 'cafe\u0301'],
  ['Straße', 'STRASSE', 'Straße'],
  ['İstanbul', 'istanbul', 'İstanbul'],
  ['ПРИВЕТ мир', 'привет', 'ПРИВЕТ'],
  ['we deployed it', 'deploying', 'deployed'],
  ['this AND that', 'NEAR("and', 'AND'],
])('%s is found by %s', (text, query, mark) => {
  expect(finds(text, query)).toBe(true)
  expect(marked(text, query)).toEqual([mark])
})

test.each([
  ['concatenate', 'cat'],
  ['时间和地区', '时区'],
  ['scheduler', 'sched'],
  ['anything', '*'],
])('%s is not found by %s', (text, query) => {
  expect(finds(text, query)).toBe(false)
})

test('a word is found at every step of typing it', () => {
  for (let end = 2; end <= 'running'.length; end++) {
    expect(finds('it is running', 'running'.slice(0, end), { prefix: true })).toBe(true)
  }
})

const word = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.constantFrom(...'" * ( ) : ^ - OR NOT \0 😀 时区 parseConfig config café'.split(' '), ' '),
)
const text = fc.array(word, { maxLength: 12 }).map((words) => words.join(''))

test('no query is a syntax error, and exactly what is found has marks', async () => {
  const agree = (stored, query, prefix) =>
    finds(stored, query, { prefix }) === marksIn(stored, query, { prefix }).length > 0
  await fc.assert(fc.property(text, text, fc.boolean(), agree), { seed: 1, numRuns: 500 })
})

test('a snippet holds its match and splits no character', async () => {
  const filler = fc.string({ unit: fc.constantFrom('😀', '.', '\n', '字'), maxLength: 400, size: 'max' })
  const check = (before, after) => {
    const snippet = snippetOf(`${before}needle${after}`, 'needles')
    expect(snippet.text.isWellFormed()).toBe(true)
    expect(snippet.marks.map((mark) => snippet.text.slice(...mark))).toEqual(['needle'])
  }
  await fc.assert(fc.property(filler, filler, check), { seed: 1 })
})
