// The app's entry: one instance for each home, and its window. All that is imported here delays that window.
import { mkdirSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { app, dialog, Menu } from 'electron'
import { causeOf } from '@shared/errors'
import { t } from '@shared/i18n'
import { homeFolder } from '../settings/home'
import { packLaunch, parseLaunch, unpackLaunch } from './arguments'
import { registerPageScheme, servePage } from './page'
import { createWindow } from './window'

/** Chromium keeps its lock in this folder, which makes the single instance one for each home. */
function keepProfileIn(home: string): boolean {
  try {
    const profile = join(home, 'window')
    mkdirSync(profile, { recursive: true, mode: 0o700 })
    app.setPath('userData', profile)
    enableCompileCache(join(profile, 'compiled'))
    return true
  } catch (error) {
    const text = t('ui.homeUnusable', { folder: home, cause: causeOf(error) })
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

  registerPageScheme()
  // Or Electron would build a menu of its own, only for ours to replace it.
  Menu.setApplicationMenu(null)
  const connected = app.whenReady().then(async () => {
    servePage(() => connected)
    const window = createWindow('index')
    return (await import('./main-window')).connectMainWindow(window, launch)
  })
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    void connected.then((relaunch) => relaunch(unpackLaunch(data)))
  })
}

main()
