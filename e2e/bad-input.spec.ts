import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { startModelServer } from '../test/support/model-server'
import { expect, test } from './support/app'

async function expectSentence(page, cause) {
  await expect(page.getByRole('alert').filter({ hasText: cause }).first()).toBeVisible()
  await expect(page.locator('body')).not.toContainText(/\bat .*:\d+:\d+|Something unexpected/)
}

test('no model: the message stays, and can be sent once there is one', async ({ world }) => {
  world.writeSettings({})
  const { page, send, message, conversation } = await world.launch()
  await send('Keep me')
  await expectSentence(page, /model/i)
  await expect(message).toHaveValue('Keep me')
  world.connect()
  await message.press('Enter')
  await expect(conversation).toContainText('Done.')
})

test('a wrong key: the message is kept, and Retry sends it with the right one', async ({ world }) => {
  const server = await startModelServer([], { key: 'sk-right' })
  try {
    world.connect(server.url)
    const { page, send, button, conversation } = await world.launch()
    await send('Keep me')
    await expectSentence(page, /key/i)
    await expect(conversation).toContainText('Keep me')

    await button('Settings').click()
    const dialog = page.getByRole('dialog')
    await expect(dialog.getByRole('tab', { name: 'Models' })).toBeVisible()
    await page.getByLabel('API key').fill('sk-wrong')
    await button('Test connection').click()
    await expect(dialog.getByRole('alert')).toContainText(/key/i)
    await page.getByLabel('API key').fill('sk-right')
    await button('Use this model').click()
    await expect(dialog).toContainText('Saved.')
    await page.keyboard.press('Escape')

    await button('Retry').click()
    await expect(conversation).toContainText('Done.')
    expect(server.requests.at(-1).messages.filter(({ role }) => role === 'user')).toHaveLength(1)
  } finally {
    await server.close()
  }
})

test('a server that is down is named, and the message is kept', async ({ world }) => {
  const server = await startModelServer()
  await server.close()
  world.connect(server.url)
  const { page, send, button, conversation } = await world.launch()
  await send('Keep me')
  await expectSentence(page, new URL(server.url).host)
  await expect(conversation).toContainText('Keep me')
  await expect(button('Retry')).toBeVisible()
})

test('a missing folder is named at the start, and when it goes later', async ({ world }) => {
  const { page, send, message, button, pickFolder } = await world.launch(['nowhere'])
  await expectSentence(page, 'nowhere')
  await pickFolder(world.project)
  await button('Open folder').click()
  await expect(message).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
  rmSync(world.project, { recursive: true })
  await send('Keep me')
  await expectSentence(page, 'shop')
  await expect(message).toHaveValue('Keep me')
})

test('broken settings are named and never overwritten', async ({ world }) => {
  const broken = '{\n  "model": "local/model"\n  "theme"\n'
  world.writeSettings(broken)
  const { page, send, message, button } = await world.launch()
  await expectSentence(page, 'settings.json')
  await send('Keep me')
  await button('Settings').click()
  await page.getByRole('tab', { name: 'Appearance' }).click()
  await page.getByRole('radio', { name: 'Dark' }).click()
  await expect(page.getByRole('tabpanel').getByRole('alert')).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(message).toHaveValue('Keep me')
  expect(readFileSync(join(world.home, 'settings.json'), 'utf8')).toBe(broken)
})

test('a database that cannot be opened gets a sentence, and Retry works once it can', async ({ world }) => {
  await world.cli(['run', '--project', world.project, 'Create the database'])
  const database = join(
    world.home,
    readdirSync(world.home).find((name) => /\.(db|sqlite)$/.test(name)),
  )
  rmSync(database)
  mkdirSync(database)
  const { page, button, message } = await world.launch()
  await expectSentence(page, world.home)
  rmSync(database, { recursive: true })
  await button('Retry').click()
  await expect(message).toBeVisible()
})
