// Runs commands from the keyboard and from the native menus, and tells the menus which ones apply.
import { useEffect } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { CommandId } from '@shared/app-commands'
import { closeFind, useFind } from '../conversation/find'
import { useApp } from '../state/app'
import { setSidebarOpen, useLayout, useOverlays } from '../state/layout'
import { composerId } from '../ui/focus'
import { useWindowKeys } from '../ui/keys'
import { availableCommands, runCommand } from './commands'
import { commandOf } from './keys'

/** An approval is part of the conversation, and not something that Esc closes. */
const OPEN = '[role=menu], [data-radix-popper-content-wrapper], [role=dialog]:not(.approval), .composer-menu'
/** In these, Esc is a key of their own, or the way out of an editor that one more press must not turn into a stop. */
const OWNS_ESCAPE = `.panes, .drawer, .xterm, .monaco-editor, input, textarea:not(#${composerId})`

/** Esc closes what is open, innermost first, and only then stops the turn. */
function onEscape({ target, repeat, keyCode, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
  // Some input methods report the key that ends them only by this code.
  if (keyCode === 229 || document.querySelector(OPEN)) return
  if (useLayout.getState().sidebarOpen) return setSidebarOpen(false)
  if (target instanceof Element && target.closest(OWNS_ESCAPE)) return
  if (useFind.getState().openings > 0) return closeFind()
  if (![repeat, shiftKey, ctrlKey, altKey, metaKey].includes(true)) runCommand('stop')
}

/** Nothing happens behind a dialog. The palette's own keys close it. */
function runUnlessModal(id: CommandId): void {
  const closesPalette = id === 'palette' && useOverlays.getState().palette
  if (closesPalette || !document.querySelector('.modal')) runCommand(id)
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return
  if (event.key === 'Escape') return onEscape(event)
  const id = commandOf(event)
  if (!id) return
  const inTerminal = event.target instanceof Element && event.target.closest('.xterm') !== null
  if (inTerminal && event.ctrlKey && id !== 'terminal') return
  event.preventDefault()
  if (!event.repeat) runUnlessModal(id)
}

// This listener is added once and not in an effect, because the bridge cannot remove one.
window.outrigger.listen((push) => {
  if (push.type === 'run') runUnlessModal(push.command)
})

export function useShortcuts(): void {
  const enabled = useApp(useShallow(availableCommands))
  useEffect(() => {
    if (enabled.length > 0) void window.outrigger.request('menu.update', { enabled })
  }, [enabled])

  useWindowKeys(onKeyDown)
}
