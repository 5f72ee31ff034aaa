import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge, Push } from '@shared/ipc'

const bridge: Bridge = {
  request: (channel, input) => ipcRenderer.invoke(channel, input),
  listen: (listener) => void ipcRenderer.on('push', (_event, push: Push) => listener(push)),
}

contextBridge.exposeInMainWorld('outrigger', { ...bridge, pathOf: (file: File) => webUtils.getPathForFile(file) })
