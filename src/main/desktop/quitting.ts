import { flushCompileCache } from 'node:module'
import { app, dialog, type BrowserWindow } from 'electron'
import { t } from '@shared/i18n'
import type { Desk } from './desk'

const isBusy = (desk?: Desk): boolean =>
  desk !== undefined && (desk.turns.running().length > 0 || desk.core.terminal.sessions().some(({ end }) => !end))

/** Only closing the window asks. A signal or a shutdown has nobody to answer, and comes as `before-quit`. */
export function askBeforeClosing(window: BrowserWindow, getDesk: () => Desk | undefined): void {
  const quitting = new AbortController()
  let asking = false
  app.on('before-quit', () => quitting.abort())

  async function ask(): Promise<void> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: t('quit.question'),
      detail: t('quit.detail'),
      buttons: [t('quit.confirm'), t('quit.cancel')],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
      signal: quitting.signal,
    })
    if (response === 0) app.quit()
  }

  window.on('close', (event) => {
    if (quitting.signal.aborted || !isBusy(getDesk())) return
    event.preventDefault()
    if (asking) return
    asking = true
    void ask().finally(() => (asking = false))
  })
}

export function closeBeforeQuitting(getOpening: () => Promise<Desk> | undefined): void {
  app.on('window-all-closed', () => app.quit())
  app.on('will-quit', (event) => {
    const opening = getOpening()
    if (!opening) return
    event.preventDefault()
    void opening
      .then((desk) => desk.close())
      // Node would write it on its way out, which `app.exit` cuts short.
      .then(flushCompileCache)
      .then(
        () => app.exit(0),
        () => app.exit(1),
      )
  })
}
