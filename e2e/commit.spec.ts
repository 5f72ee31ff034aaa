import { appendFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspect } from './support/accessibility'
import { expect, test } from './support/app'
import { edit, git, read } from './support/repository'

test('a turn becomes a commit past a hook, and a pull request, and the header follows the branch', async ({
  world,
}, testInfo) => {
  test.skip(process.platform === 'win32', 'The hook is a shell script')
  const { project, folder, model } = world
  const remote = join(folder, 'remote.git')
  const address = 'https://forge.invalid/me/shop.git'
  git(project, 'init', '--quiet', '--bare', remote)
  git(project, 'branch', '-M', 'main')
  git(project, 'remote', 'add', 'origin', address)
  for (const setting of [
    ['user.name', 'Me'],
    ['user.email', 'me@example.com'],
    [`url.${remote}.insteadOf`, address],
  ])
    git(project, 'config', ...setting)
  appendFileSync(join(project, 'src/cart.js'), '// Mine.\n')
  writeFileSync(join(project, 'notes.txt'), 'Mine.\n')
  const hook = join(project, '.git/hooks/pre-commit')
  writeFileSync(hook, '#!/bin/sh\necho "<b>lint</b> failed"; exit 1\n', { mode: 0o755 })
  world.connect(model.url, { permissions: { cwdWriteFile: 'allow' } })
  const ui = await world.launch()
  const { app, page, button, send, conversation } = ui
  await app.evaluate(({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)))

  await expect(button('Branch: main')).toBeVisible()
  git(project, 'checkout', '--quiet', '-b', 'fix')
  await button('Branch: fix').click()
  await page.getByRole('menuitem', { name: 'Show uncommitted changes' }).click()
  await expect(page.getByRole('region', { name: 'Changes' })).toContainText(/Uncommitted.*2 files/)
  await button('Close pane').click()

  const note = { name: 'apply_diff', args: { path: 'notes.txt', edits: [{ old_text: 'Mine.', new_text: 'Ours.' }] } }
  model.push([read, { name: 'read_file', args: { path: 'notes.txt' } }], [edit, note])
  // The answer fills the window, so what follows it is in sight only if the conversation keeps to its end.
  model.push({ text: `${'A long answer.\n\n'.repeat(30)}Done.` })
  await send('Fix the subtotal')
  await expect(conversation).toContainText('Done.')
  model.push({ text: 'Count every unit' })
  await button('Commit').click()
  const dialog = page.getByRole('dialog', { name: 'Commit' })
  await expect(dialog.getByLabel('Commit message')).toHaveValue('Count every unit')
  await expect(button('Commit on fix')).toBeDisabled()
  await dialog.getByRole('radio', { name: 'Leave it out' }).click()
  await dialog.getByLabel('Commit message').fill('Count <i>every</i> unit')
  await button('Commit on fix').click()
  await expect(dialog).toContainText('<b>lint</b> failed')
  await expect(dialog.locator('.line-insert').first()).toBeVisible()
  await inspect(ui, testInfo, 'commit')
  model.push(() => rmSync(hook), { text: 'Fixed the lint.' })
  await button('Ask the agent to fix it').click()
  await expect(conversation).toContainText('Fixed the lint.')
  expect(JSON.stringify(model.requests.at(-1))).toContain('lint</b> failed')

  // Playwright's own click would scroll the conversation away from its end.
  await button('Commit').dispatchEvent('click')
  await dialog.getByRole('radio', { name: 'Leave it out' }).click()
  await dialog.getByLabel('Commit message').press('ControlOrMeta+Enter')
  await expect(dialog).toContainText(/Committed \w{7} on fix/)
  await expect(button('Done')).toBeFocused()
  expect(git(project, 'status', '--short')).toBe(' M src/cart.js\n?? notes.txt\n')
  const pushHook = join(project, '.git/hooks/pre-push')
  writeFileSync(pushHook, '#!/bin/sh\necho "not now"; exit 1\n', { mode: 0o755 })
  await button('Push to origin').click()
  await expect(dialog.getByRole('alert')).toContainText('not now')
  await button('Done').click()
  rmSync(pushHook)
  await expect(button('Push fix…')).toBeInViewport()
  await button('Push fix…').click()
  await expect(button('Push to origin')).toBeEnabled()
  model.push({ text: 'Count every unit\n\nThe subtotal ignored quantities.' })
  await button('Pull request…').click()
  await expect(dialog.getByLabel('Description')).toHaveValue('The subtotal ignored quantities.')
  await inspect(ui, testInfo, 'pull-request')
  expect(git(remote, 'for-each-ref')).toBe('')
  await button('Push and open pull request').click()
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toContain('/me/shop/compare/main...fix?')
  expect(git(remote, 'log', '-1', '--format=%s', 'fix')).toBe('Count <i>every</i> unit\n')
  await page.keyboard.press('Escape')
  await expect(conversation).toContainText('You committed')
  await inspect(ui, testInfo, 'committed')
})
