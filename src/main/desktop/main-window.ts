// Joins the main window to a desk, whose core is closed before the process ends.
import { join } from 'node:path'
import { app, type BrowserWindow } from 'electron'
import { phraseOf } from '@shared/errors'
import type { Push } from '@shared/ipc'
import { logError } from '../store/log'
import { homeFolder } from '../settings/home'
import { loadSettings } from '../settings/load'
import { followAppearance } from './appearance'
import type { Launch } from './arguments'
import type { Desk } from './desk'
import { createExhibits } from './exhibits'
import { handleRequests } from './ipc'
import { memoryWindow } from './memory-window'
import { installMenu } from './menu'
import { createNotifier } from './notifications'
import { askBeforeClosing, closeBeforeQuitting } from './quitting'
import { createScreen } from './screen'
import { raise, surfaceColor } from './window'

/** Resolves once the page may load, with the function that takes what a later start asks for. */
export async function attend(window: BrowserWindow, first: Launch): Promise<(launch: Launch) => void> {
  let opening: Promise<Desk> | undefined
  let opened: Desk | undefined
  /** What a start asked for, until there is a desk to take it. */
  const launches = [first]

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
      void followAppearance(push.overview).then((isNew) => isNew && showNewLanguage())
    if (push.type === 'stored') memoryWindow()?.webContents.send('push', push)
    if (window.isDestroyed()) return
    // These two may be asked for in the other window.
    if (push.type === 'reveal' || push.type === 'run') raise(window)
    window.webContents.send('push', push)
  }

  const notify = createNotifier(window, ({ id }) => {
    raise(window)
    // It may have been deleted since.
    if (opened?.core.conversation(id)) opened.openConversation(id)
  })

  async function loadDesk(): Promise<Desk> {
    const [{ openCore }, { createDesk }] = await Promise.all([import('../app'), import('./desk')])
    const core = await openCore(homeFolder(), {
      screen: createScreen(() => opened),
      exhibits: createExhibits(() => opened),
    })
    return (opened = createDesk(core, join(app.getPath('userData'), 'place.json'), { send, notify }))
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

  /** The window asks again, and reports a core that does not open. */
  const openQuietly = (): void => void openDesk().catch(() => {})

  // Electron's own handler would put a stack trace in a dialog.
  process.on('uncaughtException', (error) => {
    console.error(error)
    logError(homeFolder(), error)
    send({ type: 'notice', notice: { level: 'error', text: phraseOf(error) } })
  })
  handleRequests(openDesk)
  askBeforeClosing(window, () => opened)
  closeBeforeQuitting(() => opening)
  window.on('closed', () => memoryWindow()?.close())
  // The settings file may have been edited meanwhile.
  window.on('focus', () => opened?.refresh())

  await followAppearance(loadSettings(homeFolder()).own)
  window.setBackgroundColor(surfaceColor())
  showMenu()
  openQuietly()

  return (launch) => {
    launches.push(launch)
    raise(window)
    openQuietly()
  }
}
