import { createContext } from 'react'
import type { AgentName } from '../state/layout'

/** What every row knows of its list. */
export interface ListState {
  projectId: number
  conversationId: string
  /** In a sub-agent's transcript: the sub-agents that lead to it, itself last. */
  trail?: AgentName[]
  /** No turn runs in it, here or elsewhere. */
  idle: boolean
  /** Kept by the list, because a row that scrolls out of view is unmounted. */
  opened: Record<string, boolean>
  setOpen: (key: string, open: boolean) => void
}

export const ListContext = createContext<ListState>({
  projectId: 0,
  conversationId: '',
  idle: false,
  opened: {},
  setOpen: () => undefined,
})
