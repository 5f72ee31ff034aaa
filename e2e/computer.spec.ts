import { execFileSync, spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { test as base, expect } from './support/app'
import { startDisplay } from './support/display'

base.skip(process.platform !== 'linux', 'It needs Xvfb, xev and xdotool.')

// A display of the test's own, so that nothing is ever typed on a developer's. xev's window reports what it gets.
const test = base.extend({
  desktop: async ({ world }, provide) => {
    const display = await startDisplay('2560x1440')
    const variables = { DISPLAY: display.name, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' }
    const env = { ...process.env, ...variables, LC_ALL: 'C.UTF-8' }
    const target = spawn('xev', ['-geometry', '400x400+2100+1000'], { env })
    let log = ''
    target.stdout.setEncoding('utf8').on('data', (text) => (log += text))
    const xdotool = (...args) => execFileSync('xdotool', args, { env })
    let app
    await provide({
      xdotool,
      log: () => log,
      typed: () =>
        [...log.matchAll(/XmbLookupString gives \d+ bytes: \(([\da-f ]+)\)/g)]
          .map(([, hex]) => Buffer.from(hex.replaceAll(' ', ''), 'hex'))
          .join(''),
      focus: () => xdotool('search', '--sync', '--name', 'Event Tester', 'windowfocus', '--sync'),
      async launch(more) {
        const providers = { local: { baseUrl: world.model.url, models: { model: { vision: true } } } }
        world.connect(undefined, { providers, ...more })
        const controls = await world.launch(undefined, variables)
        app = controls.app
        return controls
      },
    })
    await app?.close()
    target.kill()
    display.close()
  },
})

const act = (action, args) => ({ name: 'computer', args: { action, ...args } })
const tools = { computer: { autoExecute: 'allow' } }

test('once enabled, the agent types into a real window but not into ours, until the shortcut', async ({
  world,
  desktop,
}) => {
  const { app, page, send, message, openSettings, conversation } = await desktop.launch({ tools })
  await openSettings('Tools')
  const enabled = page.getByLabel('Let the agent see and use the desktop', { exact: true })
  await enabled.click()
  await expect(enabled).toBeChecked()
  await page.keyboard.press('Escape')

  const box = await message.boundingBox()
  const bounds = await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getContentBounds())
  const handle = await app.evaluate(({ BrowserWindow }) =>
    String(BrowserWindow.getAllWindows()[0].getNativeWindowHandle().readUInt32LE()),
  )
  desktop.xdotool('windowfocus', '--sync', handle)
  const ours = { x: (bounds.x + box.x + 20) / 2, y: (bounds.y + box.y + 10) / 2 }
  const text = '--help "$HOME" `id` & Two words\n'
  const hold = Promise.withResolvers()
  world.model.push(
    act('type', { ...ours, text: 'ignored' }),
    () => (desktop.focus(), act('type', { x: 1100, y: 600, text })),
    act('key', { key: 'shift+a' }),
    act('drag', { x: 1100, y: 600, to_x: 1150, to_y: 650 }),
    act('scroll', { x: 1100, y: 600, direction: 'down' }),
    () => hold.promise,
  )
  await send('Use the desktop')
  await expect.poll(() => world.model.requests.length).toBe(6)
  expect(desktop.typed()).toBe(`${text.replace('\n', '\r')}A`)
  expect(desktop.log()).toMatch(/ButtonRelease.*\n.*root:\(2301,1301\),\n.*button 1/)
  expect(desktop.log().match(/ButtonPress.*\n.*\n.*button 5/g)).toHaveLength(3)
  await expect(message).not.toHaveValue(/ignored/)
  const shots = JSON.stringify(world.model.requests.at(-1)).match(/(?<=data:image\/jpeg;base64,)[^"]+/g)
  expect(shots).toHaveLength(5)
  writeFileSync(test.info().outputPath('screen.jpg'), Buffer.from(shots.at(-1), 'base64'))

  const banner = app.windows().find((other) => other !== page)
  await expect(banner.getByText('Ctrl+Alt+Shift+S stops it')).toBeVisible()
  desktop.xdotool('key', 'ctrl+alt+shift+s')
  await expect(conversation).toContainText('Stopped')
  await expect.poll(() => banner.isClosed()).toBe(true)
  hold.resolve()

  // The same input does arrive when no action runs.
  desktop.xdotool('mousemove', String(Math.round(ours.x * 2)), String(Math.round(ours.y * 2)), 'click', '1')
  desktop.xdotool('windowfocus', '--sync', handle, 'type', 'mine')
  await expect(message).toHaveValue('mine')
})

test('an action waits while another conversation asks for approval', async ({ world, desktop }) => {
  const { app, page, send, button, sidebar } = await desktop.launch({ tools, computer: { enabled: true } })
  world.model.push({ name: 'execute_command', args: { command: 'touch made' } }, act('click', { x: 1100, y: 600 }))
  await send('First')
  await expect(button('Deny')).toBeVisible()
  await button('New conversation').click()
  await send('Second')
  await expect.poll(() => app.windows().length).toBe(2)
  await sidebar.getByText('First').click()
  await page.waitForTimeout(1000)
  expect(desktop.log()).not.toContain('ButtonPress')
  await button('Deny').click()
  await expect.poll(desktop.log).toContain('ButtonPress')
  await expect.poll(() => app.windows().length).toBe(1)
})
