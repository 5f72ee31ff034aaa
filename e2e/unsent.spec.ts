import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app'

const MARKER = 'qzxjkvwombat'

function holders(home) {
  const holds = (file) => {
    try {
      const bytes = readFileSync(join(home, file))
      return bytes.includes(MARKER) || bytes.includes(MARKER, 0, 'utf16le')
    } catch {
      return false
    }
  }
  return readdirSync(home, { recursive: true }).filter(holds)
}

test('text that was typed into a conversation goes with it', async ({ world }) => {
  const { page, sidebar, button, message, send, conversation } = await world.launch()
  await send(`First ${MARKER}`)
  await expect(conversation).toContainText('Done.')
  await message.fill(`Unsent ${MARKER}`)
  await page.reload()
  await expect(message).toHaveValue(`Unsent ${MARKER}`)
  await sidebar.getByRole('listitem').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await button('Delete').click()
  await expect.poll(() => holders(world.home)).toEqual([])
})

test('unsent text that an earlier release kept in IndexedDB is moved out of it', async ({ world }) => {
  const { page, message } = await world.launch()
  await expect(message).toBeVisible()
  await page.evaluate(async (text) => {
    const request = indexedDB.open('drafts')
    request.onupgradeneeded = () => request.result.createObjectStore('records').put(text, ['new:1', 'text'])
    await new Promise((opened) => (request.onsuccess = opened))
  }, MARKER)
  await page.reload()
  await expect(message).toHaveValue(MARKER)
  await expect
    .poll(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)))
    .not.toContain('drafts')
  await page.reload()
  await expect(message).toHaveValue(MARKER)
})

test('a long draft in IndexedDB opens whole, with its attachment and beside newer text', async ({ world }) => {
  const old = `  第一行 🦦\n\n${'a long line\n'.repeat(500)}end`
  const { page, message } = await world.launch()
  await message.fill('Newer')
  await page.evaluate(async (text) => {
    const request = indexedDB.open('drafts')
    request.onupgradeneeded = () => {
      const records = request.result.createObjectStore('records')
      records.put(text, ['new:1', 'text'])
      records.put([{ kind: 'text', name: 'notes.txt', text: 'Attached' }], ['new:1', 'attachments'])
    }
    await new Promise((opened) => (request.onsuccess = opened))
  }, old)
  for (let start = 0; start < 2; start++) {
    await page.reload()
    await expect(message).toHaveValue(`${old} Newer`)
    await expect(page.getByText('notes.txt')).toHaveCount(1)
    await expect
      .poll(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)))
      .not.toContain('drafts')
  }
})
