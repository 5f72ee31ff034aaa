import fs from 'node:fs'
import * as fc from 'fast-check'
import { format } from 'prettier'
import { expect, test } from 'vitest'
import { parseFindings, parseSteps, withStatus } from '../src/shared/documents/parse'
import { item, updateDocument } from '../src/shared/documents/passages'
import { textOf } from './support/model-server'
import { call, createWorld, shell, write } from './support/world'

const DESIGN = '.outrigger/designs/cart.md'
const PLAN = '.outrigger/plans/cart.md'
const REVIEW = '.outrigger/reviews/cart.md'
const design = (more = {}) =>
  call('write_design', {
    name: 'cart',
    title: 'Cart',
    goals: ['Add up', 'Round'],
    non_goals: ['Tax'],
    constraints: [],
    interfaces: ['```ts\n# total\n```'],
    risks: ['Floats'],
    ...more,
  })
const steps = ['Sum', 'Round'].map((step) => ({ step, verify: 'npm test' }))
const plan = call('write_plan', { name: 'cart', title: 'Cart', source: DESIGN, steps })
const finding = { title: 'Off by one', severity: 'high', file: 'a.ts', line: 1, trigger: 'Empty', evidence: 'Seen' }
const review = (more) => call('write_review', { name: 'cart', scope: 'a.ts', verdict: 'request_changes', ...more })
const offered = (request) => request.tools.map((tool) => tool.function.name)

test('a mode writes only its own documents, and a test needs a person whatever the rules say', async () => {
  const world = await createWorld()
  world.configure({ commands: { allow: ['touch'] }, tools: { execute_command: { autoExecute: 'allow' } } })
  const { results, conversation } = await world.turn(
    [design(), plan, write(PLAN, 'x'), shell('touch m'), shell('ls')],
    {
      mode: 'design',
    },
  )
  expect(results.map((text) => text.startsWith('Denied:'))).toEqual([false, true, true, true, false])
  expect(offered(world.server.requests[0])).toEqual(expect.arrayContaining(['write_design', 'search_in_files']))
  expect(offered(world.server.requests[0]).filter((name) => /write_(file|plan)|apply/.test(name))).toEqual([])

  const { questions } = await world.turn([shell('touch m')], { in: conversation, ask: () => ({ allow: true }) })
  expect(questions).toMatchObject([{ rules: undefined }])
  expect(world.tree()).toContain('m')
})

test('a document cannot leave its folder, by its name or by a link', async () => {
  const world = await createWorld({ 'src/cart.md': 'mine\n' })
  fs.mkdirSync(world.path('.outrigger'))
  fs.symlinkSync(world.path('src'), world.path('.outrigger/designs'), 'junction')
  const { results } = await world.turn([design({ name: '../../x' }), design({ name: 'a\\b' }), design()])
  for (const result of results) expect(result).toMatch(/^Error:/)
  expect(world.text('src/cart.md')).toBe('mine\n')
})

test('what the user wrote, moved or removed in a CRLF document survives the next update', async () => {
  const world = await createWorld()
  await world.turn([design()], { yes: false })
  const [head, ...sections] = world.text(DESIGN).split(/(?=^## )/m)
  const edited = [head, '## Notes\n\nMine.\n\n', ...sections.slice(1, -1), sections[0], sections.at(-1)].join('')
  world.put(
    DESIGN,
    `\ufeff${edited.replace('- Round', '- Round to cents').replace('- Tax\n', '').replaceAll('\n', '\r\n')}`,
  )
  const { last } = await world.turn([design({ goals: ['Add it all up', 'Round'], risks: ['Overflow'] })], {
    yes: false,
  })
  const text = world.text(DESIGN)
  expect(text).toMatch(/^\ufeff# Cart[^]*Mine\.[^]*# total[^]*- Add it all up\r\n- Round to cents\r\n\r\n[^]*Overflow/)
  expect(text).not.toMatch(/Tax|Floats|Add up|[^\r]\n/)
  expect(last).toMatch(/keeps 1 passage.*2 passages of yours/)
})

test("the user's paragraphs survive any update, and an update is idempotent", async () => {
  const texts = fc.array(
    fc.string({ minLength: 1, unit: fc.constantFrom('a', 'b', '\n', '# ', '```', '- ') }).map((text) => `x${text}`),
  )
  await fc.assert(
    fc.property(texts, texts, fc.nat(), (first, second, place) => {
      const lines = updateDocument('# T\n', { Goals: first.map(item), Risks: ['- r'] }).text.split('\n')
      const starts = lines.flatMap((line, at) => (/^[-#]/.test(line) ? at : []))
      const edited = lines.toSpliced(starts[place % starts.length], 0, '', 'My own words.', '').join('\n')
      const { text } = updateDocument(edited, { Goals: second.map(item) })
      expect(text).toContain('My own words.')
      for (const passage of second) expect(text.replace(/[\s-]/g, '')).toContain(passage.replace(/[\s-]/g, ''))
      expect(updateDocument(text, { Goals: second.map(item) }).text.split('<!--')[0]).toBe(text.split('<!--')[0])
    }),
    { seed: 10, numRuns: 300 },
  )
})

test("a formatter's changes are not the user's, but a sign or an emphasis is", async () => {
  const given = ['Keep *all* of a_b:\n* one', "```ts\nconst a = {b:'c'}\n```", 'At least 5', 'Round'].map(item)
  const { text } = updateDocument('# T\n', { Goals: given })
  const formatted = await format(text, { parser: 'markdown' })
  expect(updateDocument(formatted, { Goals: given }).text).toBe(formatted)
  expect(updateDocument(formatted, { Goals: ['- New'] }).kept).toBe(0)
  const edited = text.replace('least 5', 'least -5').replace('Round', '**Round**')
  expect(updateDocument(edited, { Goals: given }).text).toBe(edited)
})

test('a note below the last line, a renamed heading and a title like a heading stay as they are', () => {
  const { text } = updateDocument('# Risks\n', { Goals: ['- a'], Risks: ['- b'] })
  const updated = updateDocument(`${text.replace('Goals', 'Aims')}Mine.\n`, { Goals: ['- a'], Risks: ['- c'] })
  expect(updated.text.split('<!--')[0]).toBe('# Risks\n\n## Aims\n\n- a\n\n## Risks\n\n- c\n\nMine.\n\n')
})

test('steps under subheadings and findings marked up by hand still load', () => {
  const grouped = '# P\n\n## Steps\n\n### First\n\n- [ ] a\n\n### Then\n\n1. b\n\n## Notes\n\n- c\n'
  expect(parseSteps(grouped).map(({ text }) => text)).toEqual(['a', 'b'])
  const marked = "- [x] **F1** low · a\n  - **Status**: **fixed**\n- ~~F2~~ b\n  - Status: won't fix\n"
  const updated = withStatus(marked, 'F2', 'dismissed')
  expect(parseFindings(updated).map(({ status }) => status)).toEqual(['fixed', 'dismissed'])
  expect(updated).toContain("won't fix")
})

test('an approved plan becomes the TODO list, which progress follows and a compaction keeps', async () => {
  const world = await createWorld()
  const { workflow } = await world.core()
  const find = (path) => workflow.documents(world.root).find((document) => document.path === path)
  const { conversation } = await world.turn([design()], { mode: 'design' })
  await world.turn([plan], { in: conversation, ...workflow.approve(world.root, DESIGN, find(DESIGN).version) })
  world.put(DESIGN, world.text(DESIGN).replace(/^- /gm, '* '))
  expect(find(PLAN).source).toEqual({ path: DESIGN, approval: 'approved' })

  const { version, text } = find(DESIGN)
  await workflow.save(world.root, DESIGN, version, text.replace('Tax', 'Tax and tips'))
  expect(() => workflow.approve(world.root, DESIGN, version)).toThrow(/has changed/)
  const { entries } = await world.turn(
    [
      call('todo_update', { todos: [{ id: '1', status: 'completed' }] }),
      call('update_progress', { next_action: 'Round it.' }),
    ],
    { in: conversation, ...workflow.approve(world.root, PLAN, find(PLAN).version) },
  )
  expect(entries).toContainEqual(expect.objectContaining({ text: { key: 'workflow.stale', values: { path: DESIGN } } }))
  expect(world.text('.outrigger/progress.md')).toMatch(/- \[x\] Sum\n- \[ \] Round\n[^]*designs\/cart\.md/)

  await world.turn([], { in: conversation, text: undefined, compact: true })
  await world.turn([], { in: conversation })
  expect(world.server.requests.at(-1).messages.map(textOf).join()).toContain('1 [completed] Sum\n2 [pending] Round')
  await world.turn([call('update_progress', { next_action: 'Rest.' })])
  expect(world.server.requests.at(-2).messages.map(textOf).join()).toContain('Round it.')
  expect(world.text('.outrigger/progress.md')).toContain('[x] Sum')
})

test('findings must exist, and a second review gives each its status', async () => {
  const world = await createWorld({ 'a.ts': 'one\n' })
  const first = await world.turn(
    [
      review({ findings: [{ ...finding, line: 2 }] }),
      review({}),
      review({ findings: [finding, { ...finding, title: 'B' }] }),
    ],
    { mode: 'review' },
  )
  expect(first.results).toEqual([/only 1 line/, /risks/, /F1, F2/].map((pattern) => expect.stringMatching(pattern)))
  world.put(REVIEW, world.text(REVIEW).replace('Seen', 'Seen. I agree.'))
  const statuses = [
    { id: 'F1', status: 'fixed' },
    { id: 'F2', status: 'open' },
  ]
  const second = await world.turn([review({}), review({ statuses, findings: [{ ...finding, title: 'C' }] })], {
    mode: 'review',
  })
  expect(second.results[0]).toMatch(/^Error:.*F1.*F2/)
  expect((await world.core()).workflow.documents(world.root)[0].findings).toMatchObject([
    { id: 'F1', status: 'fixed', title: 'Off by one', path: 'a.ts', line: 1, severity: 'high' },
    { id: 'F2', status: 'open' },
    { id: 'F3', title: 'C' },
  ])
  expect(world.text(REVIEW)).toContain('I agree.')
  const again = review({ statuses: ['F2', 'F3'].map((id) => ({ id, status: 'open' })), findings: [finding] })
  expect((await world.turn([again], { mode: 'review' })).last).toMatch(/F1 .*not added/)
})

test("git_diff shows staged, unstaged and untracked changes, no secret, and runs none of the repository's programs", async () => {
  const world = await createWorld({ 'a.txt': 'a\n', 'a.txt.old': 'b\n', '.gitattributes': '*.txt filter=x diff=x\n' })
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '-m', '1'],
    ['switch', '-c', 'work'],
  ])
    world.git(...args)
  world.put('c.txt', 'committed\n')
  for (const args of [
    ['add', '.'],
    ['commit', '-m', '2'],
  ])
    world.git(...args)
  world.put('a.txt', 'staged\n')
  world.git('add', 'a.txt')
  for (const [name, text] of [
    ['a.txt', 'a\n'],
    ['a.txt.old', 'unstaged\n'],
    ['新 file.txt', 'untracked\n'],
    ['.env', 'hush\n'],
  ])
    world.put(name, text)
  for (const key of ['filter.x.clean', 'diff.x.textconv', 'diff.external']) world.git('config', key, 'touch ran')
  const { results } = await world.turn([
    call('git_diff'),
    call('git_diff', { base: 'main' }),
    call('git_diff', { base: '--output=x' }),
  ])
  for (const text of ['+staged', '+unstaged', '+untracked', 'b/新 file.txt']) expect(results[0]).toContain(text)
  expect(results[0]).not.toMatch(/hush|committed/)
  expect(results[1]).toContain('+committed')
  expect(results[2]).toMatch(/^Error:/)
  expect(world.tree()).not.toContain('ran')
})
