import { useEffect } from 'react'
import { focusComposer } from '../conversation/focus'
import { act } from '../state/app'
import { setSettingsOpen, setSidebarOpen, toggleTerminal } from '../state/layout'

const isMac = navigator.userAgent.includes('Macintosh')

export function newConversation(): void {
  act('conversation.open', {})
  setSidebarOpen(false)
  focusComposer()
}

/** By the key that is pressed with Command or Control. */
const shortcuts: Record<string, () => void> = {
  n: newConversation,
  o: () => act('project.pick', undefined),
  l: focusComposer,
  ',': () => setSettingsOpen(true),
}

export const shortcutLabel = (key: string): string => `${isMac ? '⌘' : 'Ctrl+'}${key.toUpperCase()}`

function onKeyDown(event: KeyboardEvent): void {
  if (event.key === 'Escape') return setSidebarOpen(false)
  if (event.key === '`' && event.ctrlKey) return toggleTerminal()
  const run = shortcuts[event.key]
  if (!run || !(isMac ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey) return
  event.preventDefault()
  run()
}

export function useShortcuts(): void {
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [])
}
