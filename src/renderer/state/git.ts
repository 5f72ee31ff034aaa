// The ways to git: the commit dialog, and the folder's comparisons in the Changes tab.
import type { Committed, CompareWith } from '@shared/git'
import { phrase, t } from '@shared/i18n'
import { focusPaneAfter } from '../ui/focus'
import { notify, request } from './app'
import { inspect, useOverlays } from './layout'

export const openCommit = (conversationId: string): void => useOverlays.setState({ committing: { conversationId } })

/** Opens the commit dialog at its last step, which offers the push and the pull request. */
export const openPublish = (conversationId: string, made: Committed): void =>
  useOverlays.setState({ committing: { conversationId, made } })

export async function showComparison(projectId: number, against: CompareWith): Promise<void> {
  const answer = request('git.compare', { projectId, against })
  const opening = answer.then((outcome) => {
    if (!outcome.ok) return
    const { files, since } = outcome.value
    if (files.length === 0) notify({ level: 'info', text: phrase(`compare.none.${against}`, { since }) })
    else inspect(files, undefined, t(`compare.${against}`, { since }))
  })
  await focusPaneAfter(opening)
}
