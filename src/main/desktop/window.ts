import { join } from 'node:path'
import { app, BrowserWindow, Menu, nativeTheme, session, shell } from 'electron'
import { isExternalLink } from '@shared/links'
import { isAppPage, pageUrl } from './page'

function openInBrowser(url: string): void {
  // A desktop without a browser has already told the user so.
  if (isExternalLink(url)) shell.openExternal(url).catch(() => {})
}

export function createWindow(): BrowserWindow {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  session.defaultSession.setPermissionCheckHandler(() => false)
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      { role: 'windowMenu' },
    ]),
  )

  const window = new BrowserWindow({
    width: 1280,
    height: 820,
    minWidth: 480,
    minHeight: 480,
    autoHideMenuBar: true,
    icon: join(app.getAppPath(), 'resources', 'icon.png'),
    // The page's own surface colour, so that nothing flashes before it is drawn.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181b' : '#ffffff',
    webPreferences: {
      preload: join(app.getAppPath(), 'out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // It would download dictionaries, and underline every identifier.
      spellcheck: false,
    },
  })

  const contents = window.webContents
  contents.setWindowOpenHandler(({ url }) => {
    openInBrowser(url)
    return { action: 'deny' }
  })
  contents.on('will-navigate', (event) => {
    if (!isAppPage(event.url)) event.preventDefault()
  })
  contents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') contents.reload()
  })
  // It rejects when the window is closed or reloaded before it has loaded.
  window.loadURL(pageUrl).catch(() => {})
  return window
}
