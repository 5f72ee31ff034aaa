// The real app on a world.
import { expect as expectPage } from '@playwright/test'
import { expect, onTestFinished } from 'vitest'
import { startApp } from '../../e2e/support/app'

export const shows = expectPage.configure({ timeout: 60_000 })

export async function openWindow({ root, home, base }, flags = []) {
  const ui = await startApp([...flags, root], { home, cwd: base })
  const errors = []
  ui.page.on('pageerror', (error) => errors.push(error.message))
  onTestFinished(async () => {
    await ui.app.close()
    expect(errors).toEqual([])
  })
  await shows(ui.message).toBeEditable()
  return ui
}
