// How the app ends: it asks while work runs, and closes the service before the process exits.
import { flushCompileCache } from 'node:module'
import { app, dialog, powerMonitor, type BrowserWindow, type Event } from 'electron'
import { t } from '@shared/i18n'
import type { Service } from '../service'
import { raise } from './window'

function isBusy(service: Service): boolean {
  const state = service.state()
  if (!state) return false
  const { turns, terminal } = state.core
  return turns.running().length > 0 || terminal.sessions().some(({ end }) => !end) || state.shells.isBusy()
}

/** Closing the window, as the menu's Quit does, and Quit in the Dock ask. A signal or a shutdown does not, since nobody may be there to answer. */
export function askBeforeQuitting(window: BrowserWindow, service: Service): void {
  const decided = new AbortController()
  let isAsking = false

  function quitNow(): void {
    decided.abort()
    app.quit()
  }

  async function ask(): Promise<void> {
    // The Dock can quit an app whose window, and so its question, is out of sight.
    raise(window)
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: t('quit.question'),
      detail: t('quit.detail'),
      buttons: [t('quit.confirm'), t('quit.cancel')],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
      signal: decided.signal,
    })
    if (response === 0) quitNow()
  }

  function askIfBusy(event: Event): void {
    if (decided.signal.aborted || window.isDestroyed() || !isBusy(service)) return
    event.preventDefault()
    if (isAsking) return
    isAsking = true
    void ask().finally(() => (isAsking = false))
  }

  window.on('close', askIfBusy)
  // The user can quit from outside our window only in the macOS Dock. Elsewhere this is the session or a program, which cannot answer.
  app.on('before-quit', (event) => (process.platform === 'darwin' ? askIfBusy(event) : decided.abort()))
  // These replace Electron's handlers, whose quit looks like the user's. The same signal again ends the process at once.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, quitNow)
  // macOS quits an app at a shutdown just as the Dock does. Linux sends a signal, and Windows ends the process.
  if (process.platform === 'darwin') powerMonitor.on('shutdown', quitNow)
}

export function closeBeforeQuitting(service: Service): void {
  app.on('window-all-closed', () => app.quit())
  app.on('will-quit', (event) => {
    event.preventDefault()
    void service
      .close()
      // Node would write the cache on its way out, which `app.exit` cuts short.
      .then(flushCompileCache)
      .then(
        () => app.exit(0),
        () => app.exit(1),
      )
  })
}
