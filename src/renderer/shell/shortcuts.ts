// Runs commands from the keyboard and from the native menus, and tells the menus which ones apply.
import { useEffect } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { CommandId } from '@shared/app-commands'
import { useApp } from '../state/app'
import { setSidebarOpen } from '../state/layout'
import { useWindowKeys } from '../ui/keys'
import { availableCommands, runCommand } from './commands'
import { commandOf } from './keys'
import { useOverlays } from './overlays'

/** Nothing happens behind a dialog. The palette's own keys close it. */
function runInFront(id: CommandId): void {
  const closesPalette = id === 'palette' && useOverlays.getState().palette
  if (closesPalette || !document.querySelector('.modal')) runCommand(id)
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return
  if (event.key === 'Escape') return setSidebarOpen(false)
  const id = commandOf(event)
  if (!id) return
  const inTerminal = event.target instanceof Element && event.target.closest('.xterm') !== null
  if (inTerminal && event.ctrlKey && id !== 'terminal') return
  event.preventDefault()
  if (!event.repeat) runInFront(id)
}

// Once for the page, and not in an effect: the bridge keeps every listener.
window.outrigger.listen((push) => {
  if (push.type === 'run') runInFront(push.command)
})

export function useShortcuts(): void {
  const enabled = useApp(useShallow(availableCommands))
  useEffect(() => {
    if (enabled.length > 0) void window.outrigger.request('menu.update', { enabled })
  }, [enabled])

  useWindowKeys(onKeyDown)
}
