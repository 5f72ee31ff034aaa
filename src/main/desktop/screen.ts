// Lends the desktop to one action at a time, and keeps that action from answering Outrigger's own questions.
import { setTimeout as sleep } from 'node:timers/promises'
import { app, BrowserWindow, desktopCapturer, globalShortcut, screen, systemPreferences, type Event } from 'electron'
import pLimit from 'p-limit'
import { t } from '@shared/i18n'
import type { Display, Screen } from '../api/system'
import { ToolError } from '../api/tool'
import type { ConversationManager } from '../conversation/manager'

const SHORTCUT = 'Ctrl+Alt+Shift+S'
const SIZE = { width: 520, height: 30 }
const STYLE = `margin:0;overflow:hidden;text-align:center;color:#fff;font:600 13px/${SIZE.height}px system-ui,sans-serif`

/** Tells the user that the agent has the desktop. The shortcut that stops it is held until the banner closes. */
async function showBanner(stop: () => void): Promise<BrowserWindow> {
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

const POLL_MS = 200
/** Input that an action has sent may still be on its way when the action ends. */
const DRAIN_MS = 400

function assertPermitted(): void {
  if (process.platform !== 'darwin') return
  if (
    !systemPreferences.isTrustedAccessibilityClient(true) ||
    systemPreferences.getMediaAccessStatus('screen') === 'denied'
  )
    throw new ToolError('macOS does not permit it', {
      advice: 'Ask the user to allow Outrigger under Privacy & Security, in Accessibility and in Screen Recording.',
    })
}

function mainDisplay(): Display {
  const { id, bounds, nativeOrigin, scaleFactor } = screen.getPrimaryDisplay()
  const scale = process.platform === 'darwin' ? 1 : scaleFactor
  const { x, y } = process.platform === 'linux' ? nativeOrigin : bounds
  return {
    area: { x, y, width: Math.round(bounds.width * scale), height: Math.round(bounds.height * scale) },
    hasOwnFocus: () => BrowserWindow.getFocusedWindow() !== null,
    async capture(size) {
      const sources = await desktopCapturer.getSources({ types: ['screen'], thumbnailSize: size })
      // A lone screen may come without an id.
      const source = sources.length === 1 ? sources[0] : sources.find(({ display_id }) => display_id === String(id))
      if (!source || source.thumbnail.isEmpty())
        throw new ToolError('The system gave no picture of the main display', {
          advice: 'Ask the user whether it is locked.',
        })
      return { mediaType: 'image/jpeg', base64: source.thumbnail.resize(size).toJPEG(85).toString('base64') }
    },
  }
}

/** Disables our windows, and returns the undo. Letting the mouse through would click on whatever lies beneath. */
function ignoreInput(banner: BrowserWindow): () => void {
  const drop = (event: Event): void => event.preventDefault()
  const windows: BrowserWindow[] = []
  function disable(window: BrowserWindow): void {
    windows.push(window)
    window.setEnabled(false)
    window.webContents.on('before-input-event', drop).on('before-mouse-event', drop)
  }
  const onCreated = (_event: Event, window: BrowserWindow): void => disable(window)
  for (const window of BrowserWindow.getAllWindows()) if (window !== banner) disable(window)
  app.on('browser-window-created', onCreated)
  return () => {
    app.off('browser-window-created', onCreated)
    for (const window of windows.filter((other) => !other.isDestroyed())) {
      window.webContents.off('before-input-event', drop).off('before-mouse-event', drop)
      window.setEnabled(true)
    }
  }
}

export function createScreen(turns: () => ConversationManager | undefined): Screen {
  const queue = pLimit(1)
  let banner: BrowserWindow | undefined
  /** The conversations that ran at the last action. One of them made it, and may make another. */
  let users: string[] = []

  const running = (): string[] => turns()?.running() ?? []

  async function announce(): Promise<BrowserWindow> {
    users = running()
    if (banner && !banner.isDestroyed()) return banner
    const shown = await showBanner(() => running().forEach((id) => turns()?.stop(id)))
    const watch = setInterval(() => {
      // As the last window, it would keep the app from quitting.
      if (!users.some((id) => turns()?.live(id)) || BrowserWindow.getAllWindows().length === 1) shown.destroy()
    }, POLL_MS)
    shown.on('closed', () => clearInterval(watch))
    return (banner = shown)
  }

  async function run<Result>(signal: AbortSignal, action: (display: Display) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted()
    assertPermitted()
    const shown = await announce()
    while (turns()?.activity(() => true) === 'waiting') await sleep(POLL_MS, undefined, { signal })
    signal.throwIfAborted()
    const restore = ignoreInput(shown)
    try {
      return await action(mainDisplay())
    } finally {
      await sleep(DRAIN_MS)
      restore()
    }
  }

  return {
    use(signal, action) {
      const done = queue(() => run(signal, action))
      // A stop must not wait for the actions ahead in the queue.
      const { promise: stopped, reject } = Promise.withResolvers<never>()
      const abort = (): void => reject(signal.reason)
      signal.addEventListener('abort', abort)
      return Promise.race([done, stopped]).finally(() => signal.removeEventListener('abort', abort))
    },
  }
}
