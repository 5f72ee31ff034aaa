// The model and effort chosen for a conversation. The window keeps them until its first message, and the core after.
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Effort } from '@shared/settings'
import { act, useApp } from '../state/app'
import { useRememberedChecks } from '../state/checks'
import { useStartsInDraft } from '../state/drafts'

interface ModelChoice {
  model?: string
  effort?: Effort
}

export interface ChoiceTarget {
  projectId: number
  /** Absent for a conversation that has not started. */
  conversationId?: string
}

/** The choice for each project's next conversation, by the project's id. */
type PendingChoices = Record<number, ModelChoice | undefined>

const usePending = create<PendingChoices>()(persist((): PendingChoices => ({}), { name: 'models' }))

/** All that the composer's footer has chosen for a project's next conversation, whatever starts that. */
export const choicesForNew = (projectId: number) => ({
  ...usePending.getState()[projectId],
  draft: useStartsInDraft.getState()[projectId],
  checks: useRememberedChecks.getState()[projectId],
})

export const clearPendingChoice = (projectId: number): void => void usePending.setState({ [projectId]: undefined })

/** An absent field follows the default in the settings. */
export function useModelChoice({ projectId, conversationId }: ChoiceTarget): ModelChoice {
  const pending = usePending((choices) => choices[projectId])
  const conversation = useApp(({ overview }) => overview?.conversations.find(({ id }) => id === conversationId))
  return (conversationId ? conversation : pending) ?? {}
}

/** `null` goes back to the default. */
export function changeModelChoice(
  { projectId, conversationId }: ChoiceTarget,
  change: { model: string | null } | { effort: Effort | null },
): void {
  if (conversationId) return act('conversation.update', { conversationId, ...change })
  const { model, effort } = { ...usePending.getState()[projectId], ...change }
  usePending.setState({ [projectId]: { model: model ?? undefined, effort: effort ?? undefined } })
}
