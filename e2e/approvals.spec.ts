import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app'
import { run } from './support/repository'

test('Allow once asks again the next time, and Deny runs nothing', async ({ world }) => {
  world.model.push(run('mkdir one'), run('mkdir two'))
  const { page, send, button, conversation } = await world.launch()
  await send('Go')
  await expect(page.getByRole('dialog')).toContainText('mkdir one')
  await button('Allow once').click()
  await expect(page.getByRole('dialog')).toContainText('mkdir two')
  await button('Deny').click()
  await expect(conversation).toContainText('Done.')
  expect(['one', 'two'].map((name) => existsSync(join(world.project, name)))).toEqual([true, false])
})

test('an edited rule survives a restart, and can be removed', async ({ world }) => {
  world.model.push(run('mkdir one'))
  const first = await world.launch()
  await first.send('Go')
  const rule = first.page.getByLabel('Commands that start with')
  await expect(rule).toHaveValue(/^mkdir/)
  await rule.fill(' ')
  await expect(first.button('Always allow')).toBeDisabled()
  await rule.fill('mkdir -p')
  await first.button('Always allow').click()
  await expect(first.conversation).toContainText('Done.')
  expect(existsSync(join(world.project, 'one'))).toBe(true)
  await first.app.close()

  world.model.push(run('mkdir -p two'), { text: 'Unasked.' }, run('mkdir -p three'))
  const { page, send, button, conversation, openSettings } = await world.launch()
  await send('Again')
  await expect(conversation).toContainText('Unasked.')
  expect(existsSync(join(world.project, 'two'))).toBe(true)
  await openSettings('Auto Execute')
  await button('Remove mkdir -p').click()
  await expect(page.getByText('None yet.')).toBeVisible()
  await button('Close').click()
  await send('Once more')
  await expect(button('Allow once')).toBeVisible()
})

test('a question that appears in the middle of typing takes no key', async ({ world }) => {
  const typing = Promise.withResolvers()
  world.model.push(() => typing.promise, run('mkdir ran'))
  const { page, send, button, message } = await world.launch()
  await send('Go')
  await expect(message).toHaveValue('')
  await page.keyboard.type('and then')
  typing.resolve()
  await expect(button('Always allow')).toBeVisible()
  await page.keyboard.type(' y a\n')
  // Enter queued all of it as a steering message.
  await expect(page.getByText('and then y a', { exact: true })).toBeVisible()
  await expect(button('Allow once')).toBeVisible()
  expect(existsSync(join(world.project, 'ran'))).toBe(false)
})

test('a removal says what would be lost, and draws only the files in sight', async ({ world }) => {
  const folder = join(world.project, 'cache')
  mkdirSync(folder)
  for (let index = 0; index < 5000; index++) writeFileSync(join(folder, `${index}.txt`), 'ten bytes\n')
  world.model.push({ name: 'remove_dir', args: { path: 'cache', recursive: true } })
  const { send, button, review, conversation } = await world.launch()
  await send('Clean up')
  await expect(review).toContainText('removes 5,000 files (50 kB) from cache/')
  await expect(review.locator('.monaco-diff-editor')).toContainText('ten bytes')
  const rows = review.getByRole('group', { name: 'Changed files' }).getByRole('button')
  await rows.nth(2).click()
  expect(await rows.count()).toBeLessThan(50)
  await button('Reject all').click()
  await expect(conversation).toContainText('Done.')
  expect(existsSync(join(folder, '4999.txt'))).toBe(true)
})

test('an approval shows an address once, and a review names its setting as the window does', async ({ world }) => {
  const url = new URL(world.model.url).origin
  world.model.push({ name: 'web_fetch', args: { url } }, { name: 'remove_file', args: { path: 'old.txt' } })
  writeFileSync(join(world.project, 'old.txt'), 'old\n')
  const { page, send, button, review } = await world.launch()
  await send('Go')
  await expect(page.getByRole('dialog', { name: 'Fetch…' })).toHaveAccessibleDescription(`${url}/`)
  await button('Deny').click()
  await expect(review).toContainText('Removing files in the project is set to "Ask" (Settings: Permissions).')
})
