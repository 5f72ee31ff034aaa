// Carries requests from our own pages to the service.
import { BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron'
import { phrase } from '@shared/i18n'
import { channels, type Channel, type Outcome } from '@shared/ipc'
import type { Service } from '../service'
import type { Host } from '../service/host'
import { isAppPage } from './page'

/** The window that sent it, if that is our own page and no frame inside it. */
function trustedSender({ sender, senderFrame }: IpcMainInvokeEvent): BrowserWindow | null {
  return senderFrame === sender.mainFrame && isAppPage(senderFrame.url) ? BrowserWindow.fromWebContents(sender) : null
}

export function handleRequests(service: Service, hostFor: (window: BrowserWindow) => Host): void {
  for (const channel of Object.keys(channels) as Channel[])
    ipcMain.handle(channel, async (event, payload: unknown): Promise<Outcome<unknown>> => {
      const window = trustedSender(event)
      return window ? service.request(channel, payload, hostFor(window)) : { ok: false, error: phrase('ui.badRequest') }
    })
}
