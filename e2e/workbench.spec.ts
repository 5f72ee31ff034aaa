// The list of conversations, the palette, the layout, and what the app does beside the IDE.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/app'
import { createRepository, read, run } from './support/repository'

async function converse({ button, send, conversation }, ...texts) {
  for (const text of texts) {
    await button('New conversation').click()
    await expect(conversation).toBeHidden()
    await send(text)
    await expect(conversation).toContainText('Done.')
  }
}

const titleBar = (page) => page.getByRole('heading', { level: 1 })
const textIn = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '')

async function choose(page, { typed, finds }) {
  await page.keyboard.press('ControlOrMeta+Shift+P')
  await page.keyboard.type(typed)
  await expect(page.getByRole('option', { selected: true })).toContainText(finds)
  await page.keyboard.press('Enter')
}

test('renames, pins, archives, exports and deletes conversations', async ({ world }) => {
  world.model.push(read)
  const ui = await world.launch()
  const { app, page, sidebar, button } = ui
  await converse(ui, 'First', 'Second')
  const rows = sidebar.getByRole('listitem')
  async function pick(title, action) {
    await rows.filter({ hasText: title }).click({ button: 'right' })
    await page.getByRole('menuitem', { name: action }).click()
  }

  await rows.last().getByRole('button', { name: 'More actions' }).press('Enter')
  await page.getByRole('menuitem', { name: 'Rename' }).press('Enter')
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused()
  await page.keyboard.type('Cart <b>\n')
  await pick('Cart <b>', 'Pin')
  await expect(rows).toHaveText([/Cart <b>/, /Second/])
  await pick('Second', 'Archive')
  await expect(rows).toHaveText([/Cart/])
  await button('Archived 1').click()
  await pick('Second', 'Restore')
  await expect(button('Archived 1')).toBeHidden()

  const file = join(world.folder, 'cart.md')
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath })
  }, file)
  await pick('Cart', 'Export')
  await expect
    .poll(() => textIn(file))
    .toMatch(/^# Cart \\<b\\>\n\n## You\n\nFirst\n\n## Outrigger\n\n- .*cart.js.*\n\nDone.\n$/)

  await pick('Second', 'Delete')
  await button('Cancel').click()
  await pick('Second', 'Delete')
  await button('Delete').click()
  await expect(rows).toHaveText([/Cart/])
})

test('the palette, the menus and the keys run the same commands, and leave a terminal its keys', async ({ world }) => {
  const ui = await world.launch()
  const { page, sidebar, button, menu, send } = ui
  await converse(ui, 'Shipping costs')
  await page.keyboard.press('ControlOrMeta+B')
  await expect(sidebar).toBeHidden()
  await menu('sidebar')
  await expect(sidebar).toBeVisible()

  await ui.pickFolder(createRepository(join(world.folder, 'blog')))
  await choose(page, { typed: 'opfold', finds: 'Open folder' })
  await expect(button('Project: blog')).toBeVisible()
  await choose(page, { typed: 'shipcost', finds: 'Shipping costs' })
  await expect(titleBar(page)).toHaveText('Shipping costs')
  await expect(button('Project: shop')).toBeVisible()

  world.model.push(run('stty -icanon; echo ready; head -c 2 | od -An -tx1'))
  await send('Read two keys')
  await button('Allow once').click()
  await expect(page.locator('.screen')).toContainText('ready')
  await page.locator('.screen').click()
  await page.keyboard.press('Control+k')
  await page.keyboard.press('Control+b')
  await expect(page.locator('.screen')).toContainText('0b 02')
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(sidebar).toBeVisible()
})

test('opens a file at its line in the editor, with no shell between', async ({ world }) => {
  const bin = join(world.folder, 'my tools')
  const record = join(bin, 'arguments')
  mkdirSync(bin)
  for (const name of ['code', 'cursor', 'zeditor', 'idea', 'mine'])
    writeFileSync(join(bin, name), `#!/bin/sh\nprintf '%s\\n' ${name} "$@" > '${record}'\n`, { mode: 0o755 })
  const name = '-a $(echo b) {line}.js'
  const file = join(world.project, name)
  writeFileSync(file, '')
  const ui = await world.launch([world.project], { PATH: bin + delimiter + process.env.PATH })
  world.model.push({ text: 'Done. See `src/cart.js:8`.' })
  await converse(ui, 'Hello')
  await expect(ui.sidebar.getByRole('img', { name: 'Done' })).toBeVisible()
  await ui.conversation.getByRole('link', { name: 'src/cart.js:8' }).click()
  await expect.poll(() => textIn(record)).toBe(`code\n--goto\n${join(world.project, 'src/cart.js')}:8\n`)

  const open = (path) =>
    ui.page.evaluate(async (target) => {
      const [{ id }] = (await window.outrigger.request('conversation.all')).value
      return window.outrigger.request('editor.open', { conversationId: id, path: target, line: 7 })
    }, path)

  for (const [editor, expected] of [
    ['auto', ['code', '--goto', `${file}:7`]],
    ['cursor', ['cursor', '--goto', `${file}:7`]],
    ['zed', ['zeditor', `${file}:7`]],
    [
      ['mine', '+{line}'],
      ['mine', '+7', file],
    ],
    [
      [join(bin, 'mine'), '{path}#{line}'],
      ['mine', `${file}#7`],
    ],
  ]) {
    world.connect(world.model.url, { editor })
    expect(await open(name)).toMatchObject({ ok: true })
    await expect.poll(() => textIn(record)).toBe(`${expected.join('\n')}\n`)
  }
  expect(await open('gone.js')).toMatchObject({ error: { key: 'editor.noFile' } })
  world.connect(world.model.url, { editor: [join(bin, 'absent')] })
  expect(await open(name)).toMatchObject({ error: { key: 'editor.notFound' } })

  await ui.openSettings('Appearance')
  await ui.choose(ui.page.getByLabel('Open files in'), 'JetBrains')
  await expect(ui.page.getByLabel('Open files in')).toHaveText('JetBrains')
  await open(name)
  await expect.poll(() => textIn(record)).toBe(`idea\n--line\n7\n${file}\n`)
})

test('notifies while the window is away, and a click opens that conversation', async ({ world }) => {
  const away = Promise.withResolvers()
  world.model.push(() => away.promise, run('mkdir made'))
  const { app, page, send, button, conversation } = await world.launch()
  await app.evaluate(({ Notification }) => {
    globalThis.shown = []
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      globalThis.shown.push(this)
    }
  })
  const shown = () => app.evaluate(() => globalThis.shown.map(({ title, body }) => `${title}: ${body}`))
  const hide = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide())
  await send('Make it')
  await expect(titleBar(page)).toHaveText('Make it')
  await button('New conversation').click()
  await expect(conversation).toBeHidden()
  await hide()
  away.resolve()
  await expect.poll(shown).toEqual(['Make it: Waiting for you in shop'])

  await app.evaluate(() => globalThis.shown[0].emit('click'))
  const awayAgain = Promise.withResolvers()
  world.model.push(() => awayAgain.promise)
  await button('Allow once').click()
  await hide()
  awayAgain.resolve()
  await expect.poll(shown).toEqual(['Make it: Waiting for you in shop', 'Make it: Finished in shop'])

  // So it goes on macOS for an app without a signature.
  const flashes = await app.evaluate(({ BrowserWindow }) => {
    const calls = []
    Object.assign(BrowserWindow.getAllWindows()[0], { flashFrame: (on) => calls.push(on), isFocused: () => false })
    globalThis.shown[1].emit('failed')
    return calls
  })
  expect(flashes).toEqual([true])
})

test('closing or quitting with work running asks first, and a signal does not', async ({ world }) => {
  async function startWork() {
    world.model.push(run('mkdir made'))
    const ui = await world.launch()
    await ui.app.evaluate(({ dialog }) => {
      Object.assign(globalThis, { asked: 0, response: 1 })
      dialog.showMessageBox = async () => (globalThis.asked++, { response: globalThis.response })
    })
    await ui.send('Work')
    await expect(ui.button('Allow once')).toBeVisible()
    return ui
  }
  const { app, menu, button } = await startWork()
  const asked = () => app.evaluate(() => globalThis.asked)
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  await expect.poll(asked).toBe(1)
  await menu('quit')
  await expect.poll(asked).toBe(2)
  // This is what Quit in the Dock does.
  await app.evaluate((electron) => {
    const { platform } = process
    Object.defineProperty(process, 'platform', { value: 'darwin' })
    electron.app.quit()
    Object.defineProperty(process, 'platform', { value: platform })
  })
  await expect.poll(asked).toBe(3)
  await expect(button('Allow once')).toBeVisible()
  await app.evaluate(() => (globalThis.response = 0))
  await Promise.all([app.waitForEvent('close'), menu('quit')])

  for (const signal of ['SIGTERM', 'SIGINT']) {
    const again = await startWork()
    await Promise.all([again.app.waitForEvent('close'), again.app.process().kill(signal)])
  }
})

test('remembers the layout and the window, which never comes back off screen', async ({ world }) => {
  const boundsOf = ({ app }) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
  const splitterOf = ({ page }) => page.getByRole('separator', { name: 'Width of the side pane' })
  const first = await world.launch()
  await first.resize(1160, 640)
  await expect.poll(() => first.page.evaluate(() => innerWidth)).toBe(1160)
  await first.button('Hide conversations').click()
  await first.button('Plans and designs').click()
  await splitterOf(first).hover()
  await first.page.mouse.down()
  await first.page.mouse.move(580, 300)
  await first.page.mouse.up()
  await splitterOf(first).press('ArrowRight')
  await expect(splitterOf(first)).toHaveAttribute('aria-valuenow', '48')
  const bounds = await boundsOf(first)
  await first.app.close()

  const second = await world.launch()
  await second.button('Plans and designs').click()
  await expect(second.sidebar).toBeHidden()
  expect((await second.page.locator('.panes').boundingBox()).width).toBeCloseTo(1160 * 0.48, -1)
  expect(await boundsOf(second)).toEqual(bounds)
  await second.app.close()

  const lost = { bounds: { ...bounds, x: 30_000, y: -9000 }, maximized: false }
  writeFileSync(join(world.home, 'window', 'bounds.json'), JSON.stringify(lost))
  const third = await world.launch()
  const area = await third.app.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea)
  const { x, y, width } = await boundsOf(third)
  expect(x + width).toBeLessThanOrEqual(area.x + area.width)
  expect(y).toBeGreaterThanOrEqual(area.y)
})

for (const [theme, width] of [
  ['light', 1240],
  ['dark', 640],
]) {
  test(`the shell is accessible in the ${theme} theme at ${width} px`, async ({ world }, testInfo) => {
    world.connect(world.model.url, { theme })
    const ui = await world.launch()
    const { page, button, sidebar, menu } = ui
    async function check(name) {
      await page.screenshot({ path: testInfo.outputPath(`${name}.png`) })
      await expectAccessible({ page }, name)
      await page.keyboard.press('Escape')
    }
    await converse(ui, 'Where are orders priced?')
    await menu('pin')
    await converse(ui, 'Update the README')
    await menu('archive')
    await converse(ui, 'The cart total is too low. Find out why and fix it.')
    await ui.resize(width, 720)
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(width)

    await button('Terminal').click()
    await page.keyboard.press('ControlOrMeta+K')
    await expect(page.getByRole('listbox')).toBeVisible()
    await check('palette')
    await menu('delete')
    await expect(button('Delete')).toBeVisible()
    await check('delete')
    await menu('settings')
    await page.getByRole('tab', { name: 'Appearance' }).click()
    await check('editor')
    if (width < 840) await button('Show conversations').click()
    await sidebar.getByRole('listitem').last().click({ button: 'right' })
    await expect(page.getByRole('menu')).toBeVisible()
    await check('list')
  })
}
