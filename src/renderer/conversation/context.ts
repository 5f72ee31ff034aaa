import { createContext, useCallback, useMemo, useState } from 'react'
import type { AgentName } from '../state/layout'

/** What every row knows of its list. */
interface ListState {
  projectId: number
  conversationId: string
  /** In a sub-agent's transcript: the sub-agents that lead to it, itself last. */
  trail?: AgentName[]
  /** No turn runs in the conversation, in this process or another. */
  idle: boolean
  /** The list remembers which folds are open, because a row that scrolls out of view is unmounted. */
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

/** The value of a list's `ListContext`. */
export function useListState(list: Omit<ListState, 'opened' | 'setOpen'>): ListState {
  const { projectId, conversationId, trail, idle } = list
  const [opened, setOpened] = useState<ListState['opened']>({})
  const setOpen = useCallback((key: string, open: boolean) => setOpened((current) => ({ ...current, [key]: open })), [])
  return useMemo(
    () => ({ projectId, conversationId, trail, idle, opened, setOpen }),
    [projectId, conversationId, trail, idle, opened, setOpen],
  )
}
