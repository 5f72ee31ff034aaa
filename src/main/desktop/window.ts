// Creates the windows, and remembers their positions and sizes.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  app,
  BrowserWindow,
  nativeTheme,
  screen,
  session,
  shell,
  type Rectangle,
  type Size,
  type WebContents,
} from 'electron'
import { phrase } from '@shared/i18n'
import { isExternalLink } from '@shared/links'
import { logWarning } from '../store/log'
import { homeFolder } from '../settings/home'
import { isAppPage, urlOf, type Page } from './page'

interface WindowPlace {
  bounds: Rectangle
  maximized: boolean
}

/** Checked by hand, since zod is not loaded before the window. */
function readWindowPlace(file: string): WindowPlace {
  const { bounds, maximized } = JSON.parse(readFileSync(file, 'utf8')) as WindowPlace
  const { x, y, width, height } = bounds
  const isInt32 = (value: number) => value === (value | 0)
  if (![x, y, width, height].every(isInt32) || width <= 0 || height <= 0) throw new RangeError('These are no bounds.')
  return { bounds, maximized: maximized === true }
}

/** Fits the bounds into the nearest display, since the one that the window was on may be gone. */
function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea
  const width = Math.min(bounds.width, area.width)
  const height = Math.min(bounds.height, area.height)
  return {
    x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
    width,
    height,
  }
}

function loadWindowPlace(file: string, atFirst: Size): { bounds: Partial<Rectangle>; maximized: boolean } {
  try {
    const { bounds, maximized } = readWindowPlace(file)
    return { bounds: onScreen(bounds), maximized }
  } catch {
    const { width, height } = screen.getPrimaryDisplay().workArea
    return {
      bounds: { width: Math.min(atFirst.width, width), height: Math.min(atFirst.height, height) },
      maximized: false,
    }
  }
}

function rememberWindowPlace(file: string, window: BrowserWindow): void {
  window.on('close', () => {
    try {
      writeFileSync(file, JSON.stringify({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }))
    } catch {
      // Losing the position costs only a drag.
    }
  })
}

function openInBrowser(url: string): void {
  // A desktop without a browser has already told the user so.
  if (isExternalLink(url)) shell.openExternal(url).catch(() => {})
}

/** Our page may copy text, and nothing more. */
const isAllowed = (contents: WebContents | null, permission: string): boolean =>
  permission === 'clipboard-sanitized-write' && contents !== null && isAppPage(contents.getURL())

const places: Record<Page, { file: string; width: number; height: number }> = {
  index: { file: 'bounds.json', width: 1280, height: 820 },
  memory: { file: 'memory-bounds.json', width: 820, height: 700 },
}

/** The page's own background colour, so that nothing flashes before it is drawn. */
export const surfaceColor = (): string => (nativeTheme.shouldUseDarkColors ? '#17181b' : '#ffffff')

export function raise(window?: BrowserWindow): void {
  if (window?.isMinimized()) window.restore()
  window?.show()
}

export function createWindow(page: Page): BrowserWindow {
  session.defaultSession.setPermissionRequestHandler((contents, permission, grant) =>
    grant(isAllowed(contents, permission)),
  )
  session.defaultSession.setPermissionCheckHandler(isAllowed)

  const placeFile = join(app.getPath('userData'), places[page].file)
  const { bounds, maximized } = loadWindowPlace(placeFile, places[page])
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 480,
    minHeight: 480,
    autoHideMenuBar: true,
    icon: join(app.getAppPath(), 'resources', 'icon.png'),
    backgroundColor: surfaceColor(),
    webPreferences: {
      preload: join(app.getAppPath(), 'out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // It would download dictionaries, and underline every identifier.
      spellcheck: false,
      // The page's code is cached from its first run, and not only from the third.
      v8CacheOptions: 'bypassHeatCheck',
    },
  })

  if (maximized) window.maximize()
  rememberWindowPlace(placeFile, window)

  const contents = window.webContents
  contents.setWindowOpenHandler(({ url }) => {
    openInBrowser(url)
    return { action: 'deny' }
  })
  contents.on('will-navigate', (event) => {
    if (event.url !== urlOf(page)) event.preventDefault()
  })
  contents.on('render-process-gone', (_event, { reason, exitCode }) => {
    logWarning(homeFolder(), phrase('doctor.log.windowEnded', { exitCode }))
    if (reason === 'crashed' || reason === 'oom') contents.reload()
  })
  // It rejects when the window is closed or reloaded before it has loaded.
  window.loadURL(urlOf(page)).catch(() => {})
  return window
}

let memory: BrowserWindow | undefined

export const memoryWindow = (): BrowserWindow | undefined => (memory?.isDestroyed() ? undefined : memory)

export function openMemoryWindow(): void {
  if (memoryWindow()) return raise(memory)
  memory = createWindow('memory')
  // The menus' commands are about the main window.
  memory.removeMenu()
}
