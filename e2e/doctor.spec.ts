import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app'

test('the palette opens the doctor, which sees a fix when it checks again', async ({ world }) => {
  world.connect(world.model.url, { shell: { program: 'no-such-shell' } })
  const { page, button } = await world.launch(undefined, { OUTRIGGER_KEYCHAIN: 'off' })
  await page.getByRole('textbox').first().press('ControlOrMeta+K')
  await page.keyboard.type('doctor')
  await page.keyboard.press('Enter')
  const dialog = page.getByRole('dialog', { name: 'Doctor' })
  await expect(dialog.getByRole('region', { name: 'Shell' })).toContainText('set shell.program')
  await expect(dialog.getByRole('status')).toHaveText('1 problem needs fixing.')
  world.connect()
  await button('Check again').click()
  await expect(dialog.getByRole('status')).toHaveText('Nothing is broken.')
})

test('the Help menu opens it when the database does not open', async ({ world }) => {
  mkdirSync(join(world.home, 'outrigger.db'))
  const { page, menu } = await world.launch(undefined, { OUTRIGGER_KEYCHAIN: 'off' })
  await expect(page.getByRole('alert')).toContainText('outrigger.db')
  await menu('doctor')
  await expect(page.getByRole('region', { name: 'Database' }).getByRole('img')).toHaveAccessibleName('problem')
  await expect(page.getByRole('region', { name: 'Model' })).toContainText('local/model answers')
})
