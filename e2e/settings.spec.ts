import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app'
import { edit, fix, read, run } from './support/repository'

const settingsText = ({ home }) => readFileSync(join(home, 'settings.json'), 'utf8')
const select = (page, name) => page.getByRole('combobox', { name, exact: true })

test('a file from before a tool existed shows that tool with its defaults', async ({ world }) => {
  world.connect(world.model.url, { permissions: { cwdWriteFile: true }, tools: { write_file: { autoExecute: false } } })
  world.model.push(read, edit)
  const { page, send, button, conversation, openSettings } = await world.launch()
  await openSettings('Auto Execute')
  await expect(select(page, 'Write whole files: In the project')).toHaveValue('ask')
  await expect(select(page, 'Edit files: In the project')).toHaveAccessibleDescription(/Comes to: Allow/)
  await page.getByRole('searchbox').fill('apply_diff')
  await expect(page.getByRole('checkbox', { name: 'Edit files' })).toBeChecked()
  await expect(page.getByRole('combobox')).toHaveCount(2)
  await button('Close').click()
  await send('Fix it')
  await expect(conversation).toContainText('Done.')
  expect(readFileSync(join(world.project, 'src/cart.js'), 'utf8')).toContain(fix)
})

test('saving keeps comments and unknown keys', async ({ world }) => {
  world.writeSettings(`{
  // Mine.
  "colour": "teal",
  "commands": {
    "allow": [
      "make", // Safe here.
      "cargo test",
      // The linter.
      "ruff",
    ],
    "deny": ["git push", "rm"],
  },
}
`)
  const { page, button, openSettings } = await world.launch()
  await openSettings('Auto Execute')
  const allowed = page.getByRole('textbox', { name: 'Commands that run unasked' })
  await allowed.fill('npm test')
  await allowed.press('Enter')
  await expect(button('Remove npm test')).toBeVisible()
  for (const item of ['cargo test', 'rm']) {
    await button(`Remove ${item}`).click()
    await expect(button(`Remove ${item}`)).toBeHidden()
  }
  await page.getByRole('tab', { name: 'Permissions' }).click()
  const writing = select(page, 'Write files in the project')
  await writing.selectOption('deny')
  await expect(writing).toHaveAccessibleDescription(/Your settings.*A deny stands/)
  await button('Back to the default: Write files in the project').click()
  await expect(writing).toHaveAccessibleDescription(/Default/)
  for (const kept of ['// Mine.', '"colour": "teal"', '// Safe here.', '// The linter.', '"npm test"', '"git push"'])
    expect(settingsText(world)).toContain(kept)
  expect(settingsText(world)).not.toMatch(/cargo|cwdWriteFile|"rm"/)
})

test('edits apply live: to a new file, in place, and by a rename', async ({ world }) => {
  const file = join(world.home, 'settings.json')
  rmSync(file)
  const { page, openSettings } = await world.launch()
  await openSettings('Permissions')
  const writing = select(page, 'Write files in the project')
  for (const cwdWriteFile of ['allow', 'deny']) {
    world.writeSettings({ permissions: { cwdWriteFile } })
    await expect(writing).toHaveValue(cwdWriteFile)
  }
  for (const cwdWriteFile of ['ask', 'allow']) {
    writeFileSync(`${file}.new`, JSON.stringify({ permissions: { cwdWriteFile } }))
    renameSync(`${file}.new`, file)
    await expect(writing).toHaveValue(cwdWriteFile)
  }
  world.writeProjectSettings({ permissions: { cwdWriteFile: 'deny' } })
  await expect(writing).toHaveAccessibleDescription(/This project denies it/)
})

test('a file with a syntax error is never overwritten, nor is a key that the window does not own', async ({
  world,
}) => {
  const broken = '{\n  "permissions": {\n  "theme"\n'
  world.writeSettings(broken)
  const { page, openSettings } = await world.launch()
  await openSettings('Auto Execute')
  await page.getByRole('radio', { name: 'Accept edits', exact: true }).click()
  await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText(/line \d/)
  expect(settingsText(world)).toBe(broken)
  const change = { path: ['shell', 'program'], value: 'sh' }
  const outcome = await page.evaluate((input) => window.outrigger.request('settings.change', input), change)
  expect(outcome).toMatchObject({ ok: false, error: { key: 'ui.badRequest' } })
})

test('a project’s settings apply once trusted, and a change asks again', async ({ world }) => {
  world.writeProjectSettings({ commands: { allow: ['mkdir'] }, permissions: { globalWriteFile: 'allow' } })
  world.model.push(run('mkdir one'), { text: 'Unasked.' }, run('mkdir two'))
  const { page, send, button, conversation, openSettings } = await world.launch()
  await button('See what it brings').click()
  await expect(page.getByRole('region', { name: 'What it would grant' })).toContainText('mkdir')
  await expect(page.getByRole('region', { name: 'Refused even' })).toContainText('Write files outside the project')
  await button('Trust this project').click()
  await send('Go')
  await expect(conversation).toContainText('Unasked.')
  expect(existsSync(join(world.project, 'one'))).toBe(true)

  world.writeProjectSettings({ commands: { allow: ['mkdir', 'touch'] } })
  await expect(page.getByText('has changed since you trusted it')).toBeVisible()
  await send('Again')
  await button('Deny').click()
  await button('See what it brings').click()
  await expect(page.getByRole('dialog')).toContainText('touch')
  world.writeProjectSettings({ commands: { allow: ['mkdir', 'rmdir'] } })
  await expect(button('Trust this project')).toBeDisabled()
  await button('Show the new version').click()
  await expect(page.getByRole('dialog')).toContainText('rmdir')
  await button('Trust this project').click()
  await openSettings('Permissions')
  await button('Take back trust').click()
  await expect(page.getByRole('tabpanel')).toContainText('Until you trust it')
})

test('a first opening offers presets and rules, once', async ({ world }) => {
  const before = settingsText(world)
  const first = await world.launch()
  const card = first.page.getByRole('region', { name: /without asking/ })
  await expect(card.getByRole('checkbox', { name: /npm test.*node --test/ })).not.toBeChecked()
  await expect(first.message).toBeFocused()
  await card.getByRole('checkbox').check()
  await card.getByRole('radio', { name: 'Accept edits', exact: true }).click()
  expect(settingsText(world)).toBe(before)
  await first.button('Save choices').click()
  await expect(card).toBeHidden()
  await first.app.close()

  world.model.push(read, edit, run('npm test'))
  const { page, send, button, conversation } = await world.launch()
  await expect(button('Explain this project')).toBeVisible()
  await expect(page.locator('.empty .logo')).toBeVisible()
  await expect(button('No thanks')).toBeHidden()
  await send('Fix it')
  await expect(conversation).toContainText('Done.')
  expect(world.model.results.at(-1)).toMatch(/pass 1/)
})

test('dismissing the first opening saves nothing', async ({ world }) => {
  const before = settingsText(world)
  const { page, button, openSettings } = await world.launch()
  await page.getByRole('checkbox').check()
  await page.getByRole('radio', { name: 'Accept edits', exact: true }).click()
  await button('No thanks').click()
  await expect(button('No thanks')).toBeHidden()
  await openSettings('Auto Execute')
  await expect(page.getByText('None yet.')).toBeVisible()
  expect(settingsText(world)).toBe(before)
})
