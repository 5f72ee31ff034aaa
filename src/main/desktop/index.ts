// The app's entry: one instance for each home, one main window, and a core that is closed before the process ends.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog, nativeTheme, type BrowserWindow } from 'electron'
import { codeOf, messageOf, phraseOf } from '@shared/errors'
import { t } from '@shared/i18n'
import type { Push } from '@shared/ipc'
import { logError } from '../app/log'
import { homeFolder } from '../settings/home'
import { packLaunch, parseLaunch, unpackLaunch, type Launch } from './arguments'
import type { Desk } from './desk'
import { createExhibits } from './exhibits'
import { handleRequests } from './ipc'
import { followLanguage, languageChosen } from './language'
import { memoryWindow } from './memory-window'
import { installMenu } from './menu'
import { createNotifier } from './notifications'
import { registerPageScheme, servePage } from './page'
import { askBeforeClosing } from './quitting'
import { createScreen } from './screen'
import { createWindow, raise } from './window'

let window: BrowserWindow | undefined
let opening: Promise<Desk> | undefined
let opened: Desk | undefined
/** What a start asked for, until there is a desk to take it. */
const launches: Launch[] = []

const showMenu = (): void =>
  installMenu(
    (command) => send({ type: 'run', command }),
    () => window?.close(),
  )

let localeSetting: string | undefined

async function changeLanguage(): Promise<void> {
  await languageChosen()
  if (!(await followLanguage())) return
  showMenu()
  for (const open of [window, memoryWindow()]) if (open && !open.isDestroyed()) open.reload()
}

function send(push: Push): void {
  if ('overview' in push && localeSetting !== push.overview.locale) {
    localeSetting = push.overview.locale
    void changeLanguage()
  }
  if ('overview' in push && nativeTheme.themeSource !== push.overview.theme)
    nativeTheme.themeSource = push.overview.theme
  if (push.type === 'stored') memoryWindow()?.webContents.send('push', push)
  if (!window || window.isDestroyed()) return
  // These two may be asked for in the other window.
  if (push.type === 'reveal' || push.type === 'run') raise(window)
  window.webContents.send('push', push)
}

async function loadDesk(): Promise<Desk> {
  // Loaded while the window starts, and not before it.
  const [{ openCore }, { createDesk }] = await Promise.all([import('../app'), import('./desk')])
  const core = await openCore(homeFolder(), {
    screen: createScreen(() => opened),
    exhibits: createExhibits(() => opened),
  })
  nativeTheme.themeSource = core.settings().settings.theme
  const desk = createDesk(core, join(app.getPath('userData'), 'place.json'), send)
  desk.onAttention(
    createNotifier(
      () => window,
      ({ id }) => {
        raise(window)
        // It may have been deleted since.
        if (core.conversation(id)) desk.openConversation(id)
      },
    ),
  )
  opened = desk
  return desk
}

/** After a failure the next call tries again. */
async function openDesk(): Promise<Desk> {
  opening ??= loadDesk().catch((error: unknown) => {
    opening = undefined
    throw error
  })
  const desk = await opening
  launches.splice(0).forEach(desk.launch)
  return desk
}

function show(launch: Launch): void {
  launches.push(launch)
  if (window) {
    raise(window)
  } else {
    void languageChosen().then(showMenu)
    window = createWindow('index')
    window.on('closed', () => memoryWindow()?.close())
    askBeforeClosing(window, () => opened)
    // The settings file may have been edited meanwhile.
    window.on(
      'focus',
      () =>
        void opening?.then(
          (desk) => desk.refresh(),
          () => {},
        ),
    )
  }
  // The window asks again, and reports a core that does not open.
  openDesk().catch(() => {})
}

function closeCoreBeforeQuitting(): void {
  app.on('window-all-closed', () => app.quit())
  app.on('will-quit', (event) => {
    if (!opening) return
    event.preventDefault()
    void opening
      .then((desk) => desk.close())
      .then(
        () => app.exit(0),
        () => app.exit(1),
      )
  })
}

/** Chromium keeps its lock in this folder, which makes the single instance one for each home. */
function keepProfileIn(home: string): boolean {
  try {
    const profile = join(home, 'window')
    mkdirSync(profile, { recursive: true, mode: 0o700 })
    app.setPath('userData', profile)
    return true
  } catch (error) {
    const text = t('ui.homeUnusable', { folder: home, cause: codeOf(error) ?? messageOf(error) })
    // On Linux a dialog cannot open any earlier.
    void app.whenReady().then(() => {
      dialog.showErrorBox(t('ui.startFailed'), text)
      app.exit(1)
    })
    return false
  }
}

function main(): void {
  const launch = parseLaunch(process.argv, process.cwd(), !process.defaultApp)
  if (!keepProfileIn(homeFolder())) return
  if (!app.requestSingleInstanceLock(packLaunch(launch))) return app.exit(0)

  // Electron's own handler would put a stack trace in a dialog.
  process.on('uncaughtException', (error) => {
    console.error(error)
    logError(homeFolder(), error)
    send({ type: 'notice', notice: { level: 'error', text: phraseOf(error) } })
  })
  registerPageScheme()
  handleRequests(openDesk)
  closeCoreBeforeQuitting()
  const ready = app.whenReady().then(() => {
    servePage()
    show(launch)
  })
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    void ready.then(() => show(unpackLaunch(data)))
  })
}

main()
