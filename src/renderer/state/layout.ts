// Which panes and dialogs are open, and how the window's width changes that.
import { useCallback, useSyncExternalStore } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Conversation } from '@shared/conversation'
import type { Committed } from '@shared/git'
import type { FileDiff } from '@shared/views'

// The widths are also in the style sheets, since a media query cannot read a variable.

/** The pane covers the conversation, instead of standing beside it. */
export const paneCoversQuery = matchMedia('(width < 1100px)')
const sidebarCoversQuery = matchMedia('(width < 840px)')
export const darkQuery = matchMedia('(prefers-color-scheme: dark)')

export interface AgentName {
  conversationId: string
  name: string
}

/** A change that the user only looks at: an earlier one from its tool row, or a comparison with git. */
export interface Inspected {
  files: FileDiff[]
  /** The file to show first. */
  path?: string
  label?: string
}

export type TerminalTab = 'agent' | 'folder' | 'draft'

interface Layout {
  /** The sidebar as an overlay. A wide window goes by `sidebarCollapsed`. */
  sidebarOpen: boolean
  settingsOpen: boolean
  trustOpen: boolean
  /**
   * The tab in front: `changes`, `plan` or a sub-agent's. `closed` when the user has put the pane aside. With no value,
   * the pane is open only while there is a change to show.
   */
  tab?: string
  /** The tab that a review came in front of, and gives the pane back to. */
  tabBehind?: string
  inspected?: Inspected
  /** The Plan tab has been opened, on this document or else the latest. */
  plan?: { path?: string }
  /** One tab for each opened sub-agent, with the chain of agents that leads to it. */
  agents: AgentName[][]
  /** The terminal drawer is open. The agent's tab shows the command `id`, or else the latest. */
  terminal?: { tab: TerminalTab; id?: string; focusedAt?: number }
  /** The user has closed the terminal, so it no longer opens by itself. */
  terminalDismissed: boolean
}

export const useLayout = create<Layout>(() => ({
  sidebarOpen: false,
  settingsOpen: false,
  trustOpen: false,
  agents: [],
  terminalDismissed: false,
}))

interface SavedLayout {
  sidebarCollapsed: boolean
  todosFolded: boolean
  /** The pane's width, in percent of what the sidebar leaves. */
  paneShare: number
  /** The drawer's height, in percent of the window's. */
  drawerShare: number
}

export const shareLimits = {
  paneShare: { least: 30, usual: 60, most: 70 },
  drawerShare: { least: 15, usual: 30, most: 60 },
}

export type Share = keyof typeof shareLimits

/** The part of the layout that outlives a restart. */
export const useSavedLayout = create<SavedLayout>()(
  persist(
    (): SavedLayout => ({
      sidebarCollapsed: false,
      todosFolded: false,
      paneShare: shareLimits.paneShare.usual,
      drawerShare: shareLimits.drawerShare.usual,
    }),
    { name: 'arrangement' },
  ),
)

export function setShare(name: Share, percent: number): void {
  const { least, most } = shareLimits[name]
  useSavedLayout.setState({ [name]: Math.min(most, Math.max(least, percent)) })
}

export const setSidebarOpen = (sidebarOpen: boolean) => useLayout.setState({ sidebarOpen })
export const setSettingsOpen = (settingsOpen: boolean) => useLayout.setState({ settingsOpen, sidebarOpen: false })
export const setTrustOpen = (trustOpen: boolean) => useLayout.setState({ trustOpen })

export const CLOSED = 'closed'

const reviewInFront = ({ tab, tabBehind }: Layout) => ({
  tab: undefined,
  tabBehind: tab === CLOSED || tab === 'changes' ? undefined : (tab ?? tabBehind),
  sidebarOpen: false,
})
export const inspect = (files: FileDiff[], path?: string, label?: string) =>
  useLayout.setState((layout) => ({ ...reviewInFront(layout), inspected: { files, path, label } }))
export const showReview = () => useLayout.setState((layout) => ({ ...reviewInFront(layout), inspected: undefined }))
export const hideReview = () => useLayout.setState({ tab: CLOSED, inspected: undefined })

export const showTab = (tab: string) =>
  useLayout.setState(({ plan }) => ({ tab, plan: plan ?? (tab === 'plan' ? {} : undefined), sidebarOpen: false }))
export const showPlan = (path?: string) => useLayout.setState({ tab: 'plan', plan: { path }, sidebarOpen: false })
/** Brings a document forward, unless a review is in front or the user is reading another tab. */
export const offerPlan = (path: string) =>
  useLayout.setState(({ tab }) => ({ plan: { path }, tabBehind: 'plan', tab: tab === CLOSED ? 'plan' : tab }))

export const agentTab = (trail: AgentName[]): string => `agent-${trail.at(-1)?.conversationId}`

export function showAgent(trail: AgentName[]): void {
  const { agents } = useLayout.getState()
  const tab = agentTab(trail)
  if (!agents.some((other) => agentTab(other) === tab)) useLayout.setState({ agents: [...agents, trail] })
  showTab(tab)
}

export function closeAgent(tab: string): void {
  const agents = useLayout.getState().agents.filter((trail) => agentTab(trail) !== tab)
  const last = agents.at(-1)
  useLayout.setState({ agents, tab: last && agentTab(last), tabBehind: undefined })
}

const openDrawer = (terminal: Layout['terminal']) =>
  useLayout.setState({ terminal, terminalDismissed: false, sidebarOpen: false })
export const showCommand = (id: string) => openDrawer({ tab: 'agent', id, focusedAt: Date.now() })
export const showTerminalTab = (tab: TerminalTab) =>
  openDrawer({ tab, focusedAt: tab === 'agent' ? undefined : Date.now() })
export const pinTerminal = (id?: string) =>
  useLayout.setState(({ terminal }) => ({ terminal: terminal && { tab: terminal.tab, id } }))
export const hideTerminal = () => useLayout.setState({ terminal: undefined, terminalDismissed: true })
/** In a narrow window the pane covers the conversation. */
export function uncoverConversation(): void {
  if (paneCoversQuery.matches) hideReview()
}
export const offerTerminal = () =>
  useLayout.setState(({ terminal, terminalDismissed }) => ({
    terminal: terminal ?? (terminalDismissed ? undefined : { tab: 'agent' }),
  }))

/** The folder's shell stays in sight from one conversation to the next. */
export const closePanels = () =>
  useLayout.setState(({ terminal }) => ({
    sidebarOpen: false,
    trustOpen: false,
    tab: undefined,
    tabBehind: undefined,
    inspected: undefined,
    plan: undefined,
    agents: [],
    terminal: terminal?.tab === 'folder' ? { tab: 'folder' } : undefined,
  }))

export function useMatches(query: MediaQueryList): boolean {
  const subscribe = useCallback(
    (listener: () => void) => {
      query.addEventListener('change', listener)
      return () => query.removeEventListener('change', listener)
    },
    [query],
  )
  return useSyncExternalStore(subscribe, () => query.matches)
}

/** A narrow window opens the sidebar over the conversation. A wide one remembers whether it is collapsed. */
export function useSidebarShown(): boolean {
  const isNarrow = useMatches(sidebarCoversQuery)
  const open = useLayout((state) => state.sidebarOpen)
  const collapsed = useSavedLayout((state) => state.sidebarCollapsed)
  return isNarrow ? open : !collapsed
}

export function toggleSidebar(): void {
  if (sidebarCoversQuery.matches) setSidebarOpen(!useLayout.getState().sidebarOpen)
  else useSavedLayout.setState(({ sidebarCollapsed }) => ({ sidebarCollapsed: !sidebarCollapsed }))
}

/** Which of the shell's own dialogs are open. */
export const useOverlays = create<{
  palette: boolean
  doctor?: boolean
  renaming?: Conversation
  deleting?: Conversation
  /** The id of a draft with unapplied work. */
  discarding?: string
  /** The conversation whose changes are to be committed, or with `made`, whose commit is to be pushed. */
  committing?: { conversationId: string; made?: Committed }
}>(() => ({
  palette: false,
}))
