import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { textOf } from '../test/support/model-server'
import { expect, test } from './support/app'
import { edit, fix, read, run } from './support/repository'

const call = (name, args) => ({ name, args })
const DESIGN = '.outrigger/designs/cart.md'

test('goes from a design to a fixed review finding', async ({ world }) => {
  const opened = join(world.folder, 'opened')
  const lastOpened = () => existsSync(opened) && readFileSync(opened, 'utf8')
  const record = `require('fs').writeFileSync(${JSON.stringify(opened)}, process.argv[1])`
  world.connect(world.model.url, { editor: [process.execPath, '-e', record, '{path}:{line}'] })
  const inProject = (path) => readFileSync(join(world.project, path), 'utf8')
  const { page, send, button, message, conversation } = await world.launch()
  const pane = page.getByRole('region', { name: 'Plan', exact: true })
  const todos = page.getByRole('region', { name: 'TODO list' })

  world.model.push({ text: 'Quantities are ignored.' })
  await message.press('ControlOrMeta+j')
  await expect(button('Mode: Ask')).toBeVisible()
  await send('Why is the total wrong?')
  await expect(button('Continue in Code mode')).toBeVisible()

  const lists = {
    goals: ['Count units'],
    non_goals: ['Tax'],
    constraints: ['Cents'],
    interfaces: ['subtotal'],
    risks: ['None'],
  }
  world.model.push(call('write_design', { name: 'cart', title: 'Quantities', ...lists }))
  await button('Mode: Ask').click()
  await page.getByRole('menuitemradio', { name: /^Design/ }).click()
  await send('Design the fix')
  await expect(pane).toContainText('Count units')
  await expect(conversation).toContainText('Design mode')

  // The typing outlives both a change on disk and a reload.
  await pane.getByRole('button', { name: 'Edit' }).click()
  const editor = pane.getByLabel('Text of the document')
  await editor.fill(`${await editor.inputValue()}\nKeep the API.\n`)
  appendFileSync(join(world.project, DESIGN), '\nFrom elsewhere.\n')
  await expect(pane).toContainText('The file has changed since you began')
  await page.reload()
  await button('Plans and designs').click()
  await button('Overwrite the file').click()
  await expect(pane.getByRole('document')).toContainText('Keep the API.')
  expect(inProject(DESIGN)).toContain('Keep the API.')

  world.model.push({ text: 'Nothing needs to change.' })
  await pane.getByLabel('What should change?').fill('Mention rounding')
  await page.reload()
  await button('Plans and designs').click()
  await expect(pane.getByLabel('What should change?')).toHaveValue('Mention rounding')
  await button('Request changes').click()
  await expect(conversation).toContainText('Nothing needs to change.')
  expect(textOf(world.model.requests.at(-1).messages.at(-1))).toContain('Mention rounding')
  await expect(pane.getByLabel('What should change?')).toHaveValue('')

  const steps = [{ step: 'Multiply by the quantity', verify: 'npm test' }]
  world.model.push(call('write_plan', { name: 'cart', title: 'The fix', source: DESIGN, steps }))
  await button('Approve and plan').click()
  await expect(pane).toContainText('Multiply by the quantity')
  await pane.getByRole('link', { name: 'cart.md', exact: true }).click()
  await expect.poll(lastOpened).toBe(join(world.project, `${DESIGN}:1`))

  writeFileSync(join(world.project, DESIGN), inProject(DESIGN).replace('Count units', 'Count all units'))
  await expect(pane).toContainText(`${DESIGN} has changed since it was approved`)
  const waitsMark = page.locator('.listed').getByRole('img', { name: 'Waiting for your approval' })
  await expect(waitsMark).toBeVisible()
  await button('Approve and start').click()
  const completed = (id) => call('todo_update', { todos: [{ id, content: 'Finished', status: 'completed' }] })
  world.model.push(read, edit, completed('1'))
  await button('Continue anyway').click()
  await expect(todos).toContainText('Multiply by the quantity')
  await page.reload()
  await expect(todos).toContainText('0 of 1 done')
  await button('Accept all').click()
  await expect(todos).toContainText('1 of 1 done')

  const finding = { severity: 'high', file: 'src/cart.js', line: 8, trigger: 'No quantity', evidence: 'NaN' }
  const review = { name: 'cart', scope: 'src/cart.js', verdict: 'request_changes' }
  const findings = [
    { ...finding, title: 'A missing quantity' },
    { ...finding, title: 'A vague name', line: 6 },
  ]
  world.model.push(call('write_review', { ...review, findings }))
  await button('Have the work reviewed').click()
  await expect(waitsMark).toBeHidden()
  const listed = pane.getByRole('list', { name: 'Findings' })
  await listed.getByRole('link', { name: 'src/cart.js:8' }).click()
  await expect.poll(lastOpened).toBe(join(world.project, 'src/cart.js:8'))

  const edits = [{ old_text: fix, new_text: 'sum + item.price * (item.quantity ?? 1)' }]
  world.model.push(call('apply_diff', { path: 'src/cart.js', edits }), completed('F1'))
  await listed.getByRole('checkbox', { name: /A missing quantity/ }).check()
  await button('Fix 1 finding').click()
  await expect(todos).toContainText('A missing quantity')
  await expect(todos).not.toContainText('A vague name')
  await button('Accept all').click()
  await expect(button('Have the work reviewed')).toBeVisible()
  expect(inProject('src/cart.js')).toContain('?? 1')

  world.model.push(
    call('write_review', {
      ...review,
      findings: [],
      risks: ['None'],
      statuses: [
        { id: 'F1', status: 'fixed' },
        { id: 'F2', status: 'open' },
      ],
    }),
  )
  await button('Have the work reviewed').click()
  await expect(listed.getByRole('listitem').first()).toContainText('Fixed')
})

test('a plan that starts a conversation uses the model that the composer shows', async ({ world }) => {
  mkdirSync(join(world.project, '.outrigger/plans'), { recursive: true })
  writeFileSync(join(world.project, '.outrigger/plans/tea.md'), '# Tea\n\n## Steps\n\n1. [x] Boil water\n')
  world.connect(undefined, { providers: { local: { baseUrl: world.model.url, models: { chosen: {} } } } })
  const { page, button, conversation } = await world.launch()
  await button('Model: local/model').click()
  await page.getByRole('menuitemradio', { name: 'chosen' }).click()
  await button('Plans and designs').click()
  await button('Approve and start').click()
  await expect(conversation).toContainText('Done.')
  expect(world.model.requests.at(-1).model).toBe('chosen')
})

test('sub-agents ask under their name, and their transcripts open live and afterwards', async ({ world }) => {
  const finish = Promise.withResolvers()
  world.model.push(
    call('subagent', { task: 'Fix the cart' }),
    call('subagent', { task: 'Make a folder' }),
    run('mkdir made'),
    ({ say }) => (say('Nearly there. '), finish.promise),
    { text: 'The folder is made.' },
    read,
    edit,
    { text: 'The cart is fixed.' },
    { text: 'All finished.' },
  )
  const { page, send, button, conversation, review, openSettings } = await world.launch()
  const pane = page.getByRole('region', { name: 'Sub-agent', exact: true })
  const row = conversation.getByRole('button', { name: /Fix the cart/ })
  await send('Delegate')
  await expect(page.getByRole('dialog')).toContainText('From the sub-agent')
  await expect(row).toContainText('Waiting')
  await button('Allow once').click()
  await row.click()
  await pane.getByRole('button', { name: /Sub-agent: Make a folder/ }).click()
  await expect(pane).toContainText('Nearly there.')
  finish.resolve()
  await expect(review).toContainText('From the sub-agent')
  await page.getByRole('tab', { name: 'Plan' }).click()
  const reminder = page.getByText(/^The sub-agent “.+” is waiting for your review/)
  expect((await reminder.boundingBox()).height).toBeLessThan(100)
  await button('Show review').click()
  await button('Accept all').click()
  await expect(conversation).toContainText('All finished.')
  expect(textOf(world.model.requests.at(-1).messages.at(-1))).toContain('The cart is fixed.')

  // Eight requests of 120 tokens each, six of them by sub-agents.
  const usage = conversation.locator('.turn-usage')
  await expect(usage).toContainText('960')
  await page.reload()
  await expect(usage).toContainText('960')
  await row.click()
  await pane.getByRole('button', { name: /Sub-agent: Make a folder/ }).click()
  await expect(pane).toContainText('The folder is made.')
  await expect(pane.getByRole('button', { name: /Edit|Retry|Fork/ })).toHaveCount(0)
  await pane.getByRole('button', { name: /^Back to/ }).click()
  await expect(pane).toContainText('The cart is fixed.')

  await openSettings('Models')
  await page.getByLabel('Sub-agents at once').fill('5')
  await page.keyboard.press('Enter')
  await expect
    .poll(() => JSON.parse(readFileSync(join(world.home, 'settings.json'), 'utf8')).subagents)
    .toEqual({ parallel: 5 })
})
