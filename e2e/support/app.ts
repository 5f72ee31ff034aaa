// Starts the built app on a home and a repository of its own. Only the model, the picker and the browser are stand-ins.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { _electron, test as base, expect } from '@playwright/test'
import { hasDisplay } from '../../scripts/setup/system.js'
import { startModelServer } from '../../test/support/model-server'
import { NO_USER_FILES } from '../../test/support/no-user-files'
import { confirmingClose } from './close'
import { startDisplay } from './display'
import { createRepository } from './repository'

const appFolder = resolve(import.meta.dirname, '../..')
const electron = createRequire(import.meta.url)('electron')
// Chromium refuses to run as root with its sandbox.
const appArgs = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), appFolder]

function environment(home) {
  const inherited = Object.entries(process.env).filter(([name]) => !/_API_KEY$|^ELECTRON_RUN_AS_NODE$/.test(name))
  return { ...Object.fromEntries(inherited), ...NO_USER_FILES, OUTRIGGER_HOME: home, OUTRIGGER_KEYCHAIN: 'off' }
}

function controls(app, page) {
  const message = page.getByRole('textbox', { name: 'Message', exact: true })
  const button = (name) => page.getByRole('button', { name, exact: true })
  return {
    app,
    page,
    message,
    button,
    conversation: page.getByRole('region', { name: 'Conversation', exact: true }),
    review: page.getByRole('region', { name: 'Review', exact: true }),
    sidebar: page.getByRole('navigation'),
    async send(text) {
      await message.fill(text)
      await expect(button('Send')).toBeEnabled()
      await message.press('Enter')
    },
    async openSettings(tab) {
      await button('Settings').click()
      await page.getByRole('tab', { name: tab }).click()
    },
    /** Picks an option of a `Select`, by the words that it shows. */
    async choose(select, name) {
      await select.click()
      await select.page().getByRole('option', { name, exact: true }).click()
    },
    async pickFolder(folder) {
      await app.evaluate(({ dialog }, path) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] })
      }, folder)
    },
    /** Clicks an item of the native menus. */
    menu: (id) => app.evaluate(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id),
    resize: (width, height) =>
      app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
        [width, height],
      ),
  }
}

/** Whoever starts the app closes it. */
export async function startApp(args, { home, cwd, variables }) {
  const app = await _electron.launch({
    executablePath: electron,
    args: [...appArgs, ...args],
    cwd,
    env: { ...environment(home), ...variables },
    colorScheme: null,
  })
  return controls(confirmingClose(app), await app.firstWindow())
}

export const test = base.extend({
  display: [
    async ({}, provide) => {
      const display = hasDisplay() ? undefined : await startDisplay('1920x1200')
      if (display) process.env.DISPLAY = display.name
      await provide()
      display?.close()
    },
    { scope: 'worker', auto: true },
  ],
  world: async ({}, provide) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'outrigger-e2e-')))
    const home = join(folder, 'home')
    const project = createRepository(join(folder, 'shop'))
    const model = await startModelServer()
    const env = environment(home)
    const apps = []
    const pageErrors = []

    const writeSettings = (settings) =>
      writeFileSync(join(home, 'settings.json'), typeof settings === 'string' ? settings : JSON.stringify(settings))
    const connect = (baseUrl = model.url, more = {}) =>
      writeSettings({ model: 'local/model', providers: { local: { baseUrl } }, retrySeconds: 0, ...more })
    mkdirSync(home)
    connect()

    async function launch(args = [project], variables = {}) {
      const ui = await startApp(args, { home, cwd: folder, variables })
      apps.push(ui.app)
      ui.page.on('pageerror', (error) => pageErrors.push(error.message))
      return ui
    }

    const execute = (program, args) => promisify(execFile)(program, args, { cwd: folder, env })
    await provide({
      folder,
      home,
      project,
      model,
      writeSettings,
      writeProjectSettings(settings) {
        mkdirSync(join(project, '.outrigger'), { recursive: true })
        writeFileSync(join(project, '.outrigger', 'settings.json'), JSON.stringify(settings))
      },
      connect,
      launch,
      launchAgain: (args) => execute(electron, [...appArgs, ...args]),
      cli: (args) => execute(process.execPath, [join(appFolder, 'bin/outrigger.js'), ...args]),
    })

    for (const app of apps) await app.close()
    await model.close()
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
    expect(pageErrors).toEqual([])
  },
})

export { expect }
