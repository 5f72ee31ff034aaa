import { create } from 'zustand'
import type { FileDiff } from '@shared/views'

interface Layout {
  /** The sidebar as an overlay. A wide window always shows it. */
  sidebarOpen: boolean
  settingsOpen: boolean
  /** The user has put a pending review aside to read the conversation. */
  reviewHidden: boolean
  /** An earlier change that the user opened from its tool row. */
  inspected?: { files: FileDiff[]; path: string }
}

export const useLayout = create<Layout>(() => ({ sidebarOpen: false, settingsOpen: false, reviewHidden: false }))

export const setSidebarOpen = (sidebarOpen: boolean) => useLayout.setState({ sidebarOpen })
export const setSettingsOpen = (settingsOpen: boolean) => useLayout.setState({ settingsOpen, sidebarOpen: false })
export const inspect = (files: FileDiff[], path: string) => useLayout.setState({ inspected: { files, path } })
export const showReview = () => useLayout.setState({ reviewHidden: false, inspected: undefined })
export const hideReview = () => useLayout.setState({ reviewHidden: true })
export const closePanels = () => useLayout.setState({ sidebarOpen: false, reviewHidden: false, inspected: undefined })
