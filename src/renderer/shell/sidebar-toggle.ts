// A narrow window opens the sidebar over the conversation. A wide one remembers whether it is collapsed.
import { useSyncExternalStore } from 'react'
import { setSidebarOpen, useArrangement, useLayout } from '../state/layout'
import { sidebarCovers } from '../ui/media'

function onWidth(listener: () => void): () => void {
  sidebarCovers.addEventListener('change', listener)
  return () => sidebarCovers.removeEventListener('change', listener)
}

export function useSidebarShown(): boolean {
  const isNarrow = useSyncExternalStore(onWidth, () => sidebarCovers.matches)
  const open = useLayout((state) => state.sidebarOpen)
  const collapsed = useArrangement((state) => state.sidebarCollapsed)
  return isNarrow ? open : !collapsed
}

export function toggleSidebar(): void {
  if (sidebarCovers.matches) setSidebarOpen(!useLayout.getState().sidebarOpen)
  else useArrangement.setState(({ sidebarCollapsed }) => ({ sidebarCollapsed: !sidebarCollapsed }))
}
