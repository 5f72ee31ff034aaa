import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { EXAMPLE } from '../test/support/example'
import { expect, test } from './support/app'

test("a user's extension has a row in the settings, and its change is reviewed and then undone", async ({ world }) => {
  mkdirSync(join(world.home, 'extensions'))
  writeFileSync(join(world.home, 'extensions', 'headers.ts'), EXAMPLE)
  const cart = () => readFileSync(join(world.project, 'src/cart.js'), 'utf8')
  const before = cart()
  world.model.push({ name: 'add_header', args: { path: 'src/cart.js' } })
  const { page, button, review, conversation, send, openSettings } = await world.launch()

  await send('/headers src/shop')
  await expect(conversation).toContainText('Add headers under src/shop.')
  await expect(review).toContainText('SPDX-License-Identifier')
  expect(cart()).toBe(before)
  await button('Accept all').click()
  await expect(button('Undo turn')).toBeVisible()
  expect(cart()).toMatch(/^\/\/ SPDX/)

  await button('Undo turn').click()
  await button('Undo').click()
  await expect(button('Redo turn')).toBeVisible()
  expect(cart()).toBe(before)

  await openSettings('Tools')
  await expect(page.getByRole('tabpanel')).toContainText('Add licence headers')
})
