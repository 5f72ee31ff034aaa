// The native menus.
import { dirname } from 'node:path'
import { app, dialog, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { appCommands, type CommandId } from '@shared/app-commands'
import { messageOf, UserError } from '@shared/errors'
import { t, type MessageKey } from '@shared/i18n'

const separator: Item = { type: 'separator' }
type Named<Key> = Key extends `role.${infer Role}` ? Role : never

/** Electron labels its own items in English only. */
const roles = (...names: Named<MessageKey>[]): Item[] => names.map((role) => ({ role, label: t(`role.${role}`) }))

export function installMenu(run: (command: CommandId) => void, quit: () => void): void {
  const commandsIn = (menu: (typeof appCommands)[number]['menu']): Item[] =>
    appCommands
      .filter((command) => command.menu === menu)
      .map(({ id, keys }) => ({
        id,
        label: t(`do.${id}`),
        accelerator: keys.at(0)?.replace('Mod', 'CmdOrCtrl'),
        // The page handles the keys, since only it knows whether a terminal has the focus. macOS ignores this
        // option, but passes a menu only the keys that the page has left alone.
        registerAccelerator: false,
        click: () => run(id),
      }))

  const isMac = process.platform === 'darwin'
  // The role of that name would quit without the question about running work.
  const quitItems = [separator, { id: 'quit', label: t('menu.quit'), accelerator: 'CmdOrCtrl+Q', click: quit }]
  const macMenu = {
    label: app.name,
    submenu: [...roles('about', 'services'), separator, ...roles('hide', 'hideOthers', 'unhide'), ...quitItems],
  }
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [macMenu] : []),
      { label: t('menu.file'), submenu: [...commandsIn('file'), ...(isMac ? roles('close') : quitItems)] },
      {
        label: t('menu.edit'),
        submenu: [...roles('undo', 'redo'), separator, ...roles('cut', 'copy', 'paste', 'selectAll')],
      },
      {
        label: t('menu.view'),
        submenu: [
          ...commandsIn('view'),
          separator,
          ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
          separator,
          ...roles('reload', 'toggleDevTools'),
        ],
      },
      { label: t('menu.conversation'), submenu: commandsIn('conversation') },
      {
        label: t('menu.window'),
        role: 'windowMenu',
        submenu: isMac ? roles('minimize', 'zoom', 'front') : roles('minimize', 'close'),
      },
      {
        label: t('menu.help'),
        role: 'help',
        submenu: [
          ...commandsIn('help'),
          {
            id: 'putOnPath',
            label: t('menu.putOnPath'),
            click: () => void putOnPath(),
          },
        ],
      },
    ]),
  )
}

export function enableCommands(enabled: string[]): void {
  for (const { id } of appCommands) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id)
    if (item) item.enabled = enabled.includes(id)
  }
}

/** Puts the `outrigger` command on the user's PATH. */
async function putOnPath(): Promise<void> {
  const { launcherPath, writeLauncher } = await import('../cli/launcher')
  const path = launcherPath()
  try {
    // From the disk image or from Downloads, macOS runs an app in a place that will not last.
    if (process.platform === 'darwin' && app.isPackaged && !app.isInApplicationsFolder())
      throw new UserError('package.moveFirst')
    writeLauncher(path, app.getAppPath())
  } catch (error) {
    const detail =
      error instanceof UserError ? error.message : t('package.pathUnwritable', { path, cause: messageOf(error) })
    await dialog.showMessageBox({ type: 'error', message: t('package.notOnPath'), detail })
    return
  }
  await dialog.showMessageBox({
    type: 'info',
    message: t('package.onPath', { path }),
    detail: t('package.tryIt', { folder: dirname(path) }),
  })
}
