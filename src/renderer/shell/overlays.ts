// What the shell shows over, or in place of, the sidebar and the conversation.
import { useSyncExternalStore } from 'react'
import { create } from 'zustand'
import type { Conversation } from '@shared/conversation'
import { setSidebarOpen, useArrangement, useLayout } from '../state/layout'

export const useOverlays = create<{
  palette: boolean
  doctor?: boolean
  renaming?: Conversation
  deleting?: Conversation
}>(() => ({
  palette: false,
}))

/** As in shell.css: below this width the sidebar is an overlay. */
const narrow = matchMedia('(width < 840px)')

function onWidth(listener: () => void): () => void {
  narrow.addEventListener('change', listener)
  return () => narrow.removeEventListener('change', listener)
}

export function useSidebarShown(): boolean {
  const isNarrow = useSyncExternalStore(onWidth, () => narrow.matches)
  const open = useLayout((state) => state.sidebarOpen)
  const collapsed = useArrangement((state) => state.sidebarCollapsed)
  return isNarrow ? open : !collapsed
}

export function toggleSidebar(): void {
  if (narrow.matches) setSidebarOpen(!useLayout.getState().sidebarOpen)
  else useArrangement.setState(({ sidebarCollapsed }) => ({ sidebarCollapsed: !sidebarCollapsed }))
}
