// Which tabs the pane and the drawer show, and what the Changes tab holds.
import type { Review } from '@shared/review'
import { focusPane, focusPaneAfter } from '../ui/focus'
import { openConversationIn, useApp } from './app'
import { useCommands } from './commands'
import { draftActions } from './drafts'
import { CLOSED, hideReview, showTab, showTerminalTab, useLayout, type Inspected } from './layout'
import { discardReview, goToReview, isUntouched, openApplied, useOpenReviews, useReviews } from './reviews'
import { nextTurn } from './undo'

const pickReview = (reviews: Review[], openId: string | undefined): Review | undefined =>
  reviews.find(({ id }) => id === openId) ?? reviews.find(({ waits }) => waits)

/** What the Changes tab holds, whether or not that tab is in front. */
export function useCurrentChange(): Review | Inspected | undefined {
  const reviews = useOpenReviews()
  const openId = useReviews((state) => state.openId)
  return useLayout((state) => state.inspected) ?? pickReview(reviews, openId)
}

function currentChange(): Review | Inspected | undefined {
  const { reviews, openId } = useReviews.getState()
  const conversationId = useApp.getState().transcript?.conversationId
  const own = reviews.filter((review) => review.conversationId === conversationId)
  return useLayout.getState().inspected ?? pickReview(own, openId)
}

function frontTab({ tab, tabBehind }: ReturnType<typeof useLayout.getState>, hasChange: boolean): string | undefined {
  if (tab === CLOSED) return undefined
  return tab ?? (hasChange ? 'changes' : tabBehind)
}

/** The tab that is in front, if the pane is open. */
export function useShownTab(): string | undefined {
  const hasChange = useCurrentChange() !== undefined
  return useLayout((layout) => frontTab(layout, hasChange))
}

export const shownTab = (): string | undefined => frontTab(useLayout.getState(), currentChange() !== undefined)

export function useShownChange(): Review | Inspected | undefined {
  const change = useCurrentChange()
  return useShownTab() === 'changes' ? change : undefined
}

/** Brings the Changes tab forward: on what it holds, or else on all that the conversation has changed. */
export function showChanges(): void {
  if (currentChange()) return useLayout.setState({ tab: undefined })
  showTab('changes')
  const { transcript } = useApp.getState()
  const conversation = openConversationIn(useApp.getState())
  if (conversation?.draft && conversation.activity === 'done') draftActions.review(conversation.draft)
  else if (transcript && nextTurn(transcript, 'undo') !== undefined) openApplied(transcript.conversationId)
}

/** Brings the Changes tab forward, with the focus. */
export function goToChanges(): void {
  if (shownTab() === 'changes') focusPane()
  else void focusPaneAfter(showChanges())
}

/** What the agent waits for comes before what it has changed already. */
export function showAllChanges(conversationId: string): void {
  const waiting = useReviews.getState().reviews.find((one) => one.conversationId === conversationId && one.waits)
  if (waiting) goToReview(waiting.id)
  else openApplied(conversationId)
}

/** A review of finished work in which nothing was decided holds nothing to come back to. */
export function closePane(): void {
  const change = currentChange()
  hideReview()
  if (change && 'id' in change && !change.draft && change.kind !== 'proposed' && isUntouched(change))
    discardReview(change.id)
}

/** Opens the drawer on the agent's command if one runs, and otherwise on the user's shell where the agent works. */
export function showTerminal(): void {
  const conversationId = useApp.getState().transcript?.conversationId
  const isRunning = useCommands.getState().sessions.some((one) => one.conversationId === conversationId && !one.end)
  const hasDraft = openConversationIn(useApp.getState())?.draft !== undefined
  showTerminalTab(isRunning ? 'agent' : hasDraft ? 'draft' : 'folder')
}
