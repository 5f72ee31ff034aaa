import type { BrowserWindow } from 'electron'
import { createWindow, raise } from './window'

let window: BrowserWindow | undefined

export const memoryWindow = (): BrowserWindow | undefined => (window?.isDestroyed() ? undefined : window)

export function openMemoryWindow(): void {
  if (memoryWindow()) return raise(window)
  window = createWindow('memory')
  // The menus' commands are about the main window.
  window.removeMenu()
}
