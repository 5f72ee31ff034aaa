import { expect, test } from 'vitest'
import { phrase, say } from '@shared/i18n'
import { newLiveTurn } from '@shared/live'
import { rowsOfEntries, rowsOfLiveTurn } from '../src/renderer/conversation/rows'
import { describeRun } from '../src/renderer/conversation/runs'

const result = (view, more) => ({
  type: 'result',
  callId: '',
  name: '',
  status: 'ok',
  text: '',
  title: '',
  view,
  ...more,
})
const file = (path) => ({ path, before: { kind: 'absent' }, after: { kind: 'file' }, added: 2, removed: 1 })
const edit = (path, more) => result({ kind: 'diff', files: [file(path)] }, more)
const read = (path) => result({ kind: 'code', path })
const reply = (type, text) => ({ type: 'reply', parts: [{ type, text }] })
const user = { type: 'user', text: 'Go.' }
const forty = Array.from({ length: 40 }, (_, index) => `f${index}`)

function rowsOf(bodies, changedTurns = [], running = false) {
  const entries = bodies.map((body, id) => ({ turn: 1, id, ...body }))
  return rowsOfEntries({ entries, changedTurns, usage: {} }, running)
}
const shown = (rows) =>
  rows.map((row) => (row.kind === 'run' ? Object.values(describeRun(row.of, row.rows)).join(' · ') : row.kind))

test('forty edits are one row, with the reading and thinking between them', () => {
  const rows = rowsOf([read('x'), ...forty.flatMap((path) => [read(path), reply('reasoning', 'Hm.'), edit(path)])])
  expect(shown(rows)).toEqual(['Read 2 files', 'reasoning', 'Changed 40 files · +80 −40'])
})

test('the lines of several edits of one file are not added up', () => {
  expect(shown(rowsOf([edit('a'), edit('a')]))).toEqual(['Changed a · 2 edits'])
})

test('a failure stays in sight, and only changes that failed alike share a row', () => {
  const refused = { status: 'denied', summary: phrase('refusal.byUser') }
  const conflict = { status: 'error', cause: 'conflict', summary: phrase('summary.conflict') }
  const rows = rowsOf([edit('a'), ...forty.map((path) => edit(path, refused)), edit('b', conflict), edit('c')])
  expect(shown(rows)).toEqual(['result', '40 changes · refused by you', 'result', 'result'])
})

test('files that the user rejected do not cut a run of edits in two', () => {
  const refused = { status: 'denied', summary: phrase('refusal.byUser') }
  const rows = rowsOf([edit('a'), edit('b', refused), edit('c'), edit('d', refused), edit('e')])
  expect(shown(rows)).toEqual(['2 changes · refused by you', 'Changed 3 files · +6 −3'])
})

test('a turn begins with the user’s message, and what was sent ahead of it follows', () => {
  const memory = { type: 'instructions', source: 'memory', path: '', text: 'A note.', turn: 2 }
  const rows = rowsOf([user, memory, { ...user, turn: 2 }])
  expect(rows.map(({ kind, opensTurn }) => [kind, opensTurn])).toEqual([
    ['user', false],
    ['user', true],
    ['instructions', false],
  ])
})

test('forty calls that wait are one row', () => {
  const rows = rowsOfLiveTurn({ ...newLiveTurn, calls: forty.map((id) => ({ id, title: `Edit ${id}` })) })
  expect(rows.map(({ title }) => say(title))).toEqual(['40 steps, starting with: Edit f0'])
})

test('a turn’s end holds its answer and its last checks, and comes only once it is over', () => {
  const turn = [user, edit('a'), reply('text', 'Fixed.'), { type: 'checks', results: [] }]
  expect(rowsOf(turn, [1]).at(-1)).toMatchObject({
    kind: 'end',
    changed: true,
    answer: { text: 'Fixed.' },
    rows: [{ kind: 'checks' }],
  })
  expect(shown(rowsOf(turn, [1], true))).not.toContain('end')
})

test('remarks follow their step, and each later turn is set apart', () => {
  const rows = rowsOf([user, edit('a', { remarks: { note: 'Mine.', comments: [] } }), { ...user, turn: 2 }])
  expect(rows.map(({ kind, opensTurn }) => [kind, opensTurn])).toEqual([
    ['user', false],
    ['result', false],
    ['remarks', false],
    ['user', true],
  ])
})

test('a change that was sent back, and then applied after all, is told as applied', () => {
  const settles = { turn: 1, results: [{ callId: '', status: 'ok', summary: phrase('summary.appliedLater') }] }
  const [row] = rowsOf([edit('a', { status: 'denied' }), { type: 'feedback', title: '', text: '', turn: 2, settles }])
  expect(row.result.status).toBe('ok')
})

test('a command that was stored as running, before there was a field for that, does not run for ever', () => {
  const [row] = rowsOf([result({ kind: 'terminal', id: 'cmd-1' }, { summary: phrase('command.state.background') })])
  expect(say(row.result.summary)).toBe('ran in the background')
})

test('the card of an applied draft stays under its line when a commit follows', () => {
  const feedback = { type: 'feedback', title: '', text: '' }
  const rows = rowsOf([feedback, { ...feedback, commit: 'abcdef012', branch: 'main' }], [1])
  expect(shown(rows)).toEqual(['feedback', 'end', 'feedback', 'publish'])
})
