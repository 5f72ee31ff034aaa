// The Help menu's item that puts `outrigger` on the path.
import { dirname } from 'node:path'
import { app, dialog } from 'electron'
import { messageOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import { launcherPath, writeLauncher } from '../cli/launcher'

export async function putOnPath(): Promise<void> {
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
