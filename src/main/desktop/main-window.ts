// Connects the main window to the service, as its `Host`.
import { join } from 'node:path'
import { app, nativeTheme, type BrowserWindow } from 'electron'
import { phraseOf } from '@shared/errors'
import { currentLanguage, languageFor, setLanguage, type Language } from '@shared/i18n'
import type { Push } from '@shared/ipc'
import type { Settings } from '@shared/settings'
import type { Screen } from '../api/system'
import { createService } from '../service'
import type { Host } from '../service/host'
import type { Launch } from '../service/window-state'
import { homeFolder } from '../settings/home'
import { loadSettings } from '../settings/load'
import { logError } from '../store/log'
import { createNotifier, fileDialogs } from './dialogs'
import { handleRequests } from './ipc'
import { enableCommands, installMenu } from './menu'
import { askBeforeQuitting, closeBeforeQuitting } from './quit'
import { memoryWindow, openMemoryWindow, raise, surfaceColor } from './window'

/** The language last asked for. It differs from the current one while its catalogue loads. */
let chosenLanguage: Language = currentLanguage()

/** Applies the theme and the language, and says whether the language has changed. */
async function applyAppearance({ theme, locale }: Pick<Settings, 'theme' | 'locale'>): Promise<boolean> {
  if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme
  const wanted = languageFor(locale, app.getPreferredSystemLanguages())
  if (wanted === chosenLanguage) return false
  await setLanguage((chosenLanguage = wanted))
  return true
}

/** Resolves once the page may load, with the function that takes what a later start asks for. */
export async function connectMainWindow(window: BrowserWindow, first: Launch): Promise<(launch: Launch) => void> {
  let screen: Promise<Screen> | undefined
  const host: Host = {
    ...fileDialogs(window),
    push: send,
    notify: createNotifier(window, ({ id }) => {
      raise(window)
      const state = service.state()
      // The conversation may have been deleted since.
      if (state?.core.conversation(id)) state.openConversation(id)
    }),
    openMemoryWindow,
    raise() {
      if (window.isDestroyed()) return
      raise(window)
      if (process.platform === 'darwin') app.focus({ steal: true })
    },
    vsixFile: join(app.getAppPath(), 'out', 'vscode', 'outrigger.vsix'),
    enableCommands,
    screen: {
      async use(signal, action) {
        screen ??= import('./screen').then(({ createScreen }) => createScreen(() => service.state()?.core.turns))
        return (await screen).use(signal, action)
      },
    },
  }
  const service = createService(homeFolder(), join(app.getPath('userData'), 'place.json'), host)

  const showMenu = (): void =>
    installMenu(
      (command) => send({ type: 'run', command }),
      () => window.close(),
    )

  function showNewLanguage(): void {
    showMenu()
    for (const open of [window, memoryWindow()]) if (open && !open.isDestroyed()) open.reload()
  }

  function send(push: Push): void {
    if ('overview' in push && !push.overview.isSettingsFileBroken)
      void applyAppearance(push.overview).then((isNew) => isNew && showNewLanguage())
    if (push.type === 'stored') memoryWindow()?.webContents.send('push', push)
    if (window.isDestroyed()) return
    // These two may be asked for in the other window.
    if (push.type === 'reveal' || push.type === 'run') raise(window)
    window.webContents.send('push', push)
  }

  // Electron's own handler would put a stack trace in a dialog.
  process.on('uncaughtException', (error) => {
    console.error(error)
    logError(homeFolder(), error)
    send({ type: 'notice', notice: { level: 'error', text: phraseOf(error) } })
  })
  handleRequests(service, (sender) => ({ ...host, ...fileDialogs(sender) }))
  askBeforeQuitting(window, service)
  closeBeforeQuitting(service)
  window.on('closed', () => memoryWindow()?.close())
  // The settings file may have been edited meanwhile.
  window.on('focus', () => service.state()?.refresh())

  await applyAppearance(loadSettings(homeFolder()).own)
  window.setBackgroundColor(surfaceColor())
  showMenu()
  service.launch(first)

  return (launch) => {
    raise(window)
    service.launch(launch)
  }
}
