// The system's dialogs for files and folders. Each gives nothing when it is cancelled.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, dialog, type BrowserWindow, type FileFilter, type OpenDialogOptions } from 'electron'
import { causeOf, UserError } from '@shared/errors'

export async function pickPath(window: BrowserWindow, options: OpenDialogOptions): Promise<string | undefined> {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, options)
  return canceled ? undefined : filePaths[0]
}

/** `text` is called once the user has chosen, so that the file is up to date. */
export async function exportFile(
  window: BrowserWindow,
  { name, ...options }: { title: string; name: string; filters: FileFilter[] },
  text: () => string,
): Promise<{ file: string } | undefined> {
  const { canceled, filePath: file } = await dialog.showSaveDialog(window, {
    ...options,
    defaultPath: join(app.getPath('home'), name),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  })
  if (canceled || !file) return undefined
  await writeFile(file, text()).catch((error: unknown) => {
    throw new UserError('export.failed', { file, cause: causeOf(error) })
  })
  return { file }
}
