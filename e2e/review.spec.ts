import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/app'

const path = 'src/prices.js'

/** Sixty lines, of which `changed` gives some another value. */
const prices = (changed = {}) =>
  Array.from({ length: 60 }, (_, index) => `export const price${index + 1} = ${changed[index + 1] ?? 0}\r\n`).join('')

const change = (line, value) => ({ old_text: `price${line} = 0`, new_text: `price${line} = ${value}` })
const readPrices = { name: 'read_file', args: { path } }
const propose = { name: 'apply_diff', args: { path, edits: [change(5, 555), change(25, 777), change(45, 999)] } }

const disk = (world) => readFileSync(join(world.project, path), 'utf8')
const save = (world, changed) => writeFileSync(join(world.project, path), prices(changed))
const told = (world) => JSON.stringify(world.model.requests.at(-1).messages.slice(4))
const hunk = (page, number) => page.getByRole('group', { name: `Hunk ${number} of` })
const line = (page, text) => page.locator('.editor.modified .view-lines[role] .view-line').filter({ hasText: text })

/** A review of three hunks in a CRLF file. */
async function startReview(world) {
  save(world)
  world.model.push(readPrices, propose)
  const ui = await world.launch()
  await ui.send('Set the prices')
  await expect(ui.button('Accept hunk')).toHaveCount(3)
  return ui
}

async function finish({ button, conversation }, name) {
  await button(name).click()
  await expect(conversation).toContainText('Done.')
}

async function typeAfter(page, text, typed) {
  await line(page, text).click()
  await page.keyboard.press('End')
  await page.keyboard.type(typed)
}

test('hunks are decided by mouse, reversibly, and the model hears which', async ({ world }) => {
  const ui = await startReview(world)
  await ui.button('Reject hunk').nth(0).click()
  await expect(hunk(ui.page, 1)).toContainText('Rejected')
  await ui.button('Reject hunk').nth(0).click()
  await expect(hunk(ui.page, 1)).not.toContainText('Rejected')
  await ui.button('Reject hunk').nth(2).click()
  await expect(ui.review.getByRole('group', { name: path })).toContainText('Partly')
  expect(disk(world)).toBe(prices())
  await finish(ui, 'Apply 2 of 3')
  expect(disk(world)).toBe(prices({ 5: 555, 25: 777 }))
  expect(told(world)).toMatch(/2 of 3 hunks accepted.*-export const price45 = 999/)
})

test('hunks are decided by keyboard, and never by typing a message', async ({ world }) => {
  const ui = await startReview(world)
  await ui.message.pressSequentially('aAr')
  await expect(ui.review.getByRole('button', { pressed: true, name: /hunk|file/ })).toHaveCount(0)
  for (const key of ['F6', 'j', 'a', 'a', 'u', 'k', 'k', 'r']) await ui.page.keyboard.press(key)
  await expect(hunk(ui.page, 1)).toContainText('Rejected')
  await finish(ui, 'Apply accepted only')
  expect(disk(world)).toBe(prices({ 25: 777 }))
})

test('after unfolding the last file, the keys still act on it', async ({ world }) => {
  save(world)
  writeFileSync(join(world.project, 'yarn.lock'), prices())
  const lock = { path: 'yarn.lock', edits: [change(30, 1)] }
  world.model.push(
    [readPrices, { name: 'read_file', args: { path: lock.path } }],
    [propose, { name: 'apply_diff', args: lock }],
  )
  const ui = await world.launch()
  await ui.resize(1280, 600)
  await ui.send('Set the prices')
  await expect(ui.button('Accept hunk')).toHaveCount(3)
  for (const key of ['F6', 'n', 'o']) await ui.page.keyboard.press(key)
  await expect(hunk(ui.review.getByRole('group', { name: lock.path }), 1)).toBeInViewport()
  await ui.page.keyboard.press('r')
  await finish(ui, 'Apply 3 of 4')
  expect(disk(world)).toBe(prices({ 5: 555, 25: 777, 45: 999 }))
})

test('forty files are one diff, which keeps its place, its selection and what was typed', async ({ world }) => {
  const names = Array.from({ length: 39 }, (_, index) => `src/part${index + 10}.js`)
  const long = `// ${'a line that wraps '.repeat(7)}END\n`
  const source = (value) =>
    `${'// filler\n'.repeat(104)}${long}const first = ${value}\n${'\n'.repeat(20)}let b = ${value}\n`
  const textOf = (name) => readFileSync(join(world.project, name), 'utf8')
  for (const name of names) writeFileSync(join(world.project, name), source(1))
  const write = (name, content) => ({ name: 'write_file', args: { path: name, content } })
  world.model.push(
    names.map((name) => ({ name: 'read_file', args: { path: name } })),
    [write('yarn.lock', 'locked\n'), ...names.map((name) => write(name, source(2)))],
  )
  const ui = await world.launch()
  const { page, review } = ui
  const file = (name) => review.getByRole('group', { name, exact: true })
  const list = file('Changes in all files')
  const selected = review.locator('.hunk-bar[aria-current=true]')
  const first = file(names[0])
  const press = async (keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await ui.send('Change them all')
  await expect(review).toContainText('40 files')
  await expect(hunk(first, 1)).toBeVisible()

  async function expectNothingCovered() {
    const gap = async () => {
      const ends = await first.locator('.view-line').filter({ hasText: 'END' }).all()
      const bar = await hunk(first, 1).boundingBox()
      const boxes = await Promise.all(ends.map((end) => end.boundingBox()))
      const beneath = boxes.filter((box) => box && box.x + box.width > bar.x + 1)
      return beneath.length > 0 ? Math.min(...beneath.map((box) => Math.round(bar.y - box.y - box.height))) : -1
    }
    await expect.poll(gap).toBeGreaterThanOrEqual(0)
  }
  for (const width of [700, 1280]) {
    await ui.resize(width, 800)
    await page.waitForFunction((wanted) => innerWidth === wanted && innerHeight === 800, width)
    const heightOf = async (part) => (await part.boundingBox()).height
    const code = (await heightOf(list)) - (await heightOf(first.locator('.file-bar')))
    expect(code / (await heightOf(page.locator('.panes')))).toBeGreaterThanOrEqual(0.75)
    await expectNothingCovered()
  }
  const numberIn = (side) =>
    first
      .locator(`.editor.${side} .line-numbers`)
      .filter({ hasText: '104' })
      .evaluate((number) => {
        const range = document.createRange()
        range.selectNodeContents(number)
        return range.getBoundingClientRect().toJSON()
      })
  expect((await numberIn('modified')).left - (await numberIn('original')).right).toBeGreaterThan(5)

  await press(['F6', 'e'])
  await expect(first.locator('.editor.modified .monaco-editor')).toHaveClass(/focused/)
  await press(['End', '0', 'Escape', 'a', 'a', 'r', 'j', 'j', 'k'])
  await expect(review).toContainText('3 of 79 hunks decided')
  await expect(file(names[2]).locator('[aria-current=true]')).toContainText('Hunk 1 of 2')
  await expect(selected).toBeInViewport({ ratio: 1 })

  await press(['f'])
  await page.getByRole('searchbox', { name: 'Filter files' }).fill('PART48')
  await press(['Enter'])
  await expect(hunk(file(names[38]), 1)).toBeInViewport()
  await expect(file('yarn.lock').getByRole('button', { name: 'yarn.lock' })).toHaveAttribute('aria-expanded', 'false')
  await hunk(file(names[38]), 1).getByRole('button', { name: 'Accept hunk' }).click()
  await expect(first).toHaveCount(0)
  expect(await review.locator('.monaco-diff-editor').count()).toBeLessThan(10)

  // The files above get their real heights as they load, which must not move the one in sight.
  const loading = review.locator('[aria-busy=true]')
  await expect(loading).toHaveCount(0)
  const { y } = await file(names[38]).boundingBox()
  await list.evaluate((scroller) => scroller.scrollBy(0, -400))
  await expect(file(names[34])).toHaveAttribute('aria-busy', 'false')
  await expect(loading).toHaveCount(0)
  expect((await file(names[38]).boundingBox()).y).toBeCloseTo(y + 400, 0)

  await list.evaluate((scroller) => scroller.scrollTo(0, 0))
  await expect(line(first, 'first = 20')).toBeVisible()
  await press(['F6', 'Tab'])
  await expect(page.getByLabel('Note for the model')).toBeFocused()
  await press(['ControlOrMeta+Enter'])
  await expect(ui.conversation).toContainText('Done.')
  expect(textOf(names[0])).toBe(source(2).replace('first = 2', 'first = 20'))
  expect(textOf(names[1])).toBe(source(2).replace('first = 2', 'first = 1'))
  expect(textOf('yarn.lock')).toBe('locked\n')
})

test('the keyboard leads between the review, the shell and the conversation, and a note is sent, not applied', async ({
  world,
}) => {
  const { page, review, message, conversation, resize, button } = await startReview(world)
  const list = review.getByRole('group', { name: 'Changes in all files' })
  const press = (key) => page.keyboard.press(key)
  await resize(700, 800)
  await page.waitForFunction(() => innerWidth === 700)
  await press('ControlOrMeta+L')
  await expect(review).toBeHidden()
  await expect(message).toBeFocused()
  await press('F6')
  await expect(list).toBeFocused()
  await press('ControlOrMeta+K')
  await expect(page.getByRole('dialog')).toBeVisible()
  await press('Escape')
  await expect(list).toBeFocused()

  await press('Control+`')
  await expect(page.getByRole('textbox', { name: /^Your shell/ })).toBeFocused()
  await press('F6')
  await expect(list).toBeFocused()
  await page.getByRole('textbox', { name: /^Your shell/ }).focus()
  await press('Control+`')
  await expect(message).toBeFocused()

  await button('Close pane').click()
  await button('Show review').click()
  await expect(list).toBeFocused()
  await press('Tab')
  await page.keyboard.type('Use round numbers')
  await press('ControlOrMeta+Enter')
  await expect(conversation).toContainText('Done.')
  expect(told(world)).toContain('Use round numbers')
  expect(disk(world)).toBe(prices())
})

test('Reject all writes nothing, whatever was accepted', async ({ world }) => {
  const ui = await startReview(world)
  await expect(ui.button('Apply accepted only')).toBeHidden()
  await ui.button('Accept hunk').first().click()
  await expect(ui.button('Apply accepted only')).toBeVisible()
  await expect(ui.button('Accept all')).toBeVisible()
  await finish(ui, 'Reject all')
  expect(disk(world)).toBe(prices())
})

for (const typed of ['', ' // mine']) {
  test(`Ctrl+Z does not take back a save${typed && ', nor damage what was typed before it'}`, async ({ world }) => {
    const ui = await startReview(world)
    const { page } = ui
    await typeAfter(page, '555', typed)
    if (typed) await expect(hunk(page, 1)).toContainText('Edited')
    const saved = '// One.\r\n// Two.\r\n'
    writeFileSync(join(world.project, path), saved + disk(world))
    await expect(line(page, 'Two.')).toBeVisible()
    await expect(line(page, 'price15 ')).toBeHidden()
    await line(page, '555').click()
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press('ControlOrMeta+z')
    // What is typed after the save can still be undone.
    await typeAfter(page, '555', 'x')
    await page.keyboard.press('ControlOrMeta+z')
    await expect(hunk(page, 1)).toBeVisible()
    await finish(ui, 'Accept all')
    expect(disk(world)).toBe(saved + prices({ 5: `555${typed}`, 25: 777, 45: 999 }))
  })
}

test('an edited proposal, a comment and the note reach the disk and the model', async ({ world }) => {
  const ui = await startReview(world)
  await hunk(ui.page, 2).getByRole('button', { name: 'Comment on this hunk' }).click()
  await ui.page.getByRole('textbox', { name: 'Comment on line 25' }).pressSequentially('Ask finance\n')
  await ui.page.getByLabel('Note for the model').fill('Cents, please')
  await typeAfter(ui.page, '555', ' // a rare price')
  await finish(ui, 'Accept all')
  expect(disk(world)).toBe(prices({ 5: '555 // a rare price', 25: 777, 45: 999 }))
  for (const words of ['a rare price', 'Ask finance', 'Cents, please']) expect(told(world)).toContain(words)
})

test('a save moves the diff onto the new text, and a conflict is never written', async ({ world }, testInfo) => {
  const ui = await startReview(world)
  await ui.button('Reject hunk').nth(1).click()
  await expect(hunk(ui.page, 2)).toContainText('Rejected')
  save(world, { 2: 1234 })
  await expect(line(ui.page, '1234')).toBeVisible()
  await expect(hunk(ui.page, 2)).toContainText('Rejected')

  save(world, { 2: 1234, 45: 4321 })
  await expect(ui.review.getByRole('group', { name: 'Conflict' })).toContainText('price45 = 999')
  await ui.page.screenshot({ path: testInfo.outputPath('conflict.png') })
  await finish(ui, 'Apply 1 of 2')
  expect(disk(world)).toBe(prices({ 2: 1234, 5: 555, 45: 4321 }))
})

test('after a save that adds lines, no bar covers the line that it is about', async ({ world }) => {
  const ui = await startReview(world)
  await expect(hunk(ui.page, 1)).toBeVisible()
  writeFileSync(join(world.project, path), `// One.\r\n// Two.\r\n${disk(world)}`)
  await expect(line(ui.page, 'Two.')).toBeVisible()
  const gap = async () => {
    const bar = await hunk(ui.page, 1).boundingBox()
    const changed = await line(ui.page, '555').boundingBox()
    return Math.round(changed.y - bar.y - bar.height)
  }
  await expect.poll(gap).toBeGreaterThanOrEqual(0)
})

const interruptions = {
  async 'a reload'(ui) {
    await ui.page.reload()
    return ui
  },
  async Stop(ui) {
    await ui.button('Stop').click()
    await ui.button('Reopen review').click()
    return ui
  },
  async quitting(ui, world) {
    await ui.app.close()
    return reopen(world)
  },
  async 'a crash'(ui, world) {
    const child = ui.app.process()
    child.kill('SIGKILL')
    await once(child, 'exit')
    return reopen(world)
  },
}

async function reopen(world) {
  const ui = await world.launch([])
  await ui.button('Reopen review').click()
  return ui
}

for (const [name, interrupt] of Object.entries(interruptions)) {
  test(`decisions, comments and edits survive ${name}`, async ({ world }) => {
    const first = await startReview(world)
    await typeAfter(first.page, '555', '1')
    await hunk(first.page, 1).getByRole('button', { name: 'Comment on this hunk' }).click()
    await first.page.getByRole('textbox', { name: 'Comment on line 5' }).fill('Rounded')
    await first.button('Reject hunk').nth(1).click()
    await expect(hunk(first.page, 2)).toContainText('Rejected')

    const ui = await interrupt(first, world)
    await expect(ui.page.getByRole('textbox', { name: 'Comment on line 5' })).toHaveValue('Rounded')
    expect(disk(world)).toBe(prices())
    await ui.button('Apply 2 of 3').click()
    await expect.poll(() => disk(world)).toBe(prices({ 5: 5551, 45: 999 }))
  })
}

test('edits that were accepted automatically can be reverted by hunk', async ({ world }) => {
  const ui = await startReview(world)
  world.model.push({ name: 'apply_diff', args: { path, edits: [change(15, 111)] } })
  await ui.page.getByRole('checkbox', { name: 'for the rest of this conversation' }).check()
  await finish(ui, 'Accept all')
  expect(disk(world)).toBe(prices({ 5: 555, 15: 111, 25: 777, 45: 999 }))

  const look = ui.conversation.getByRole('button', { name: 'Review', exact: true }).last()
  await look.click()
  await ui.button('Revert hunk').nth(0).click()
  await ui.button('Keep hunk').nth(1).click()
  await expect(ui.button('Revert 3 of 4')).toBeVisible()
  await ui.button('Keep all').click()
  await expect(ui.button('Keep all')).toBeHidden()
  expect(disk(world)).toBe(prices({ 5: 555, 15: 111, 25: 777, 45: 999 }))

  await look.click()
  await ui.button('Revert hunk').nth(1).click()
  await ui.button('Revert marked, keep the rest').click()
  await expect.poll(() => disk(world)).toBe(prices({ 5: 555, 25: 777, 45: 999 }))
  await ui.send('/changes')
  const applied = ui.page.getByRole('region', { name: 'Applied changes' })
  await expect(applied).toContainText('1 file')
  world.model.push({ name: 'write_file', args: { path: 'later.txt', content: 'Later.\n' } })
  await ui.page.getByLabel('Note for the model').fill('Add a file')
  await ui.button('Request changes').click()
  await expect.poll(() => told(world)).toMatch(/reverted.*111.*Add a file/i)
  await expect(applied).toContainText('2 files')
})

test('HTML in a file name stays text', async ({ world }) => {
  test.skip(process.platform === 'win32', 'Windows allows no such name')
  const name = '<img src=x onerror=alert(1)>.txt'
  world.model.push({ name: 'write_file', args: { path: name, content: 'Hello\n' } })
  const { send, review } = await world.launch()
  await send('Write it')
  await expect(review.getByRole('heading', { name })).toBeVisible()
  await expect(review.locator('img')).toHaveCount(0)
})

for (const theme of ['light', 'dark']) {
  test(`a review is accessible in the ${theme} theme, wide and narrow`, async ({ world }, testInfo) => {
    world.connect(world.model.url, { theme })
    const create = { width: 160, height: 90, channels: 3, background: 'teal' }
    await sharp({ create }).toFile(join(world.project, 'logo.png'))
    const ui = await startReview(world)
    const { page, button } = ui
    async function check(name, width) {
      await ui.resize(width, 760)
      await expect.poll(() => page.evaluate(() => innerWidth)).toBe(width)
      await expect(button(/^(Accept all|Apply 2 of 3)$/)).toBeInViewport()
      await expectAccessible({ page }, name)
      await page.screenshot({ path: testInfo.outputPath(`${name}.png`) })
    }

    // An editor could lack its label for a moment only, which a single look would miss.
    await page.evaluate(() => {
      globalThis.labels = new Set()
      new MutationObserver(() => {
        for (const box of document.querySelectorAll('.monaco-editor [role=textbox]'))
          globalThis.labels.add(box.ariaLabel)
      }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['aria-label'] })
    })
    await button('Reject hunk').nth(1).click()
    await button('Accept hunk').nth(0).click()
    await button('Comment on this hunk').first().click()
    await page.getByRole('textbox', { name: 'Comment on line 5' }).fill('Is this in cents?')
    await expect(ui.review).toContainText('1 file · 2 of 3 hunks decided')
    await check('wide', 1240)
    await check('narrow', 640)

    world.model.push({ name: 'move_path', args: { from: 'logo.png', to: 'art/logo.png' } })
    world.model.push({ name: 'write_file', args: { path: 'notes.md', content: '# Notes\n\nPrices are in cents.\n' } })
    await button('Apply 2 of 3').click()
    await expect(ui.review.getByRole('img', { name: 'art/logo.png after the change' })).toBeVisible()
    await check('image', 640)
    await button('Accept all').click()
    await expect(line(page, 'Notes')).toBeVisible()
    await check('new', 640)
    const labels = await page.evaluate(() => [...globalThis.labels].sort())
    expect(labels).toEqual(
      ['notes.md', 'src/prices.js'].flatMap((path) => [`${path} after the change`, `${path} before the change`]),
    )
  })
}

test('a closed diff leaves no lines behind', async ({ world }) => {
  const { page, button } = await startReview(world)
  const devtools = await page.context().newCDPSession(page)
  async function reopen() {
    await button('Close pane').click()
    await expect(button('Accept hunk')).toHaveCount(0)
    await button('Show review').click()
    await expect(button('Accept hunk')).toHaveCount(3)
  }
  async function countNodes() {
    await devtools.send('HeapProfiler.collectGarbage')
    return (await devtools.send('Memory.getDOMCounters')).nodes
  }
  const before = await countNodes()
  for (let round = 0; round < 10; round++) await reopen()
  // One editor has several hundred nodes.
  await expect.poll(countNodes).toBeLessThan(before + 500)
})
