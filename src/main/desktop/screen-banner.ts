// Tells the user that the agent has the desktop, and holds the shortcut that takes it back.
import { BrowserWindow, globalShortcut, screen } from 'electron'
import { t } from '@shared/i18n'
import { ToolError } from '../api/tool'

const SHORTCUT = 'Ctrl+Alt+Shift+S'
const SIZE = { width: 520, height: 30 }
const STYLE = `margin:0;overflow:hidden;text-align:center;color:#fff;font:600 13px/${SIZE.height}px system-ui,sans-serif`

/** The shortcut is held until the window closes. */
export async function showBanner(stop: () => void): Promise<BrowserWindow> {
  if (!globalShortcut.register(SHORTCUT, stop))
    throw new ToolError(`Another program holds ${SHORTCUT}, which must be free to stop this tool`, {
      advice: 'Tell the user.',
    })
  const { x, y, width } = screen.getPrimaryDisplay().workArea
  const banner = new BrowserWindow({
    ...SIZE,
    x: x + Math.round((width - SIZE.width) / 2),
    y,
    show: false,
    frame: false,
    focusable: false,
    resizable: false,
    skipTaskbar: true,
    backgroundColor: '#9a3412',
    webPreferences: { sandbox: true },
  })
  banner.on('closed', () => globalShortcut.unregister(SHORTCUT))
  banner.setAlwaysOnTop(true, 'screen-saver')
  const text = t('computer.banner', { shortcut: SHORTCUT }).replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)
  try {
    await banner.loadURL(`data:text/html;charset=utf-8,${encodeURIComponent(`<body style="${STYLE}">${text}`)}`)
  } catch (error) {
    banner.destroy()
    throw error
  }
  banner.showInactive()
  banner.setIgnoreMouseEvents(true)
  return banner
}
