import { listen } from '../test/support/http'
import { expect, test } from './support/app'

test('HTML and remote images in an answer stay inert, and links open in the browser', async ({ world }) => {
  const requested = []
  const site = await listen(({ request, response }) => {
    requested.push(request.url)
    response.end()
  })
  try {
    const text = [
      `<img src="${site.origin}/html.png" onerror="window.ran = true"><script>window.ran = true</script>`,
      `![chart](${site.origin}/markdown.png)`,
      `[guide](${site.origin}/guide) [script](javascript:window.ran=true) [file](file://${world.project})`,
    ].join('\n\n')
    world.model.push({ text })
    const { app, page, send, conversation } = await world.launch()
    await app.evaluate(({ shell }) => {
      globalThis.opened = []
      shell.openExternal = async (url) => void globalThis.opened.push(url)
    })
    await send('Show me')

    await expect(conversation.getByRole('link')).toHaveText(['chart', 'guide'])
    await expect(conversation).toContainText('<script>')
    await expect(conversation.locator('img, script')).toHaveCount(0)
    await conversation.getByRole('link', { name: 'guide' }).click()
    await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([`${site.origin}/guide`])

    // The page's policy holds even for an image that got past the Markdown renderer.
    await page.evaluate(
      (src) =>
        Object.assign(new Image(), { src })
          .decode()
          .catch(() => {}),
      `${site.origin}/direct.png`,
    )
    expect(await page.evaluate(() => [window.ran, typeof require, typeof process])).toEqual([
      undefined,
      'undefined',
      'undefined',
    ])
    expect(app.windows()).toHaveLength(1)
    expect(requested).toEqual([])
  } finally {
    await site.close()
  }
})

test('a malformed request and a permission request are refused', async ({ world }) => {
  const { page, message } = await world.launch()
  await expect(message).toBeVisible()
  const outcome = await page.evaluate(() => window.outrigger.request('stored.text', { hash: '../settings.json' }))
  expect(outcome).toMatchObject({ ok: false, error: { key: 'ui.badRequest' } })
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied')
})

test('Enter does not send while an input method composes, or with Shift', async ({ world }) => {
  const { message } = await world.launch()
  await message.fill('にほん')
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await message.press('Shift+Enter')
  await expect(message).toHaveValue('にほん\n')
  expect(world.model.requests).toEqual([])
})
