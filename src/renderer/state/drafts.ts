// Where a new conversation works, and what can be done with the open conversation's draft.
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { ShownDraft } from '@shared/channels/drafts'
import type { DraftUpdate } from '@shared/drafts'
import { phrase, type Phrase } from '@shared/i18n'
import type { Notice, Overview } from '@shared/ipc'
import { focusPaneAfter } from '../ui/focus'
import { listPaths } from '../ui/format'
import { act, openConversationIn, request, useApp } from './app'
import { useOverlays } from './layout'
import { openReview, reviewQueue } from './reviews'

/** By the project's id. */
type Choices = Record<number, boolean | undefined>

/** Whether a project's new conversations start in a draft. */
export const useStartsInDraft = create<Choices>()(persist((): Choices => ({}), { name: 'starts-in-draft' }))

export type ListedConversation = Overview['conversations'][number]

export const useOpenConversation = () => useApp(openConversationIn)

interface DraftWork {
  /** What is being done with the draft now. */
  doing?: Phrase
  /** What came of the last action. */
  outcome?: Notice
}

/** By the draft's id. */
export const useDraftWork = create<Record<string, DraftWork | undefined>>(() => ({}))

export const dismissOutcome = (draftId: string): void => useDraftWork.setState({ [draftId]: undefined })

async function work(draftId: string, doing: Phrase, action: () => Promise<Notice | undefined>): Promise<void> {
  if (useDraftWork.getState()[draftId]?.doing) return
  useDraftWork.setState({ [draftId]: { doing } })
  // The queue keeps this behind what the user has just typed into the review.
  useDraftWork.setState({ [draftId]: { outcome: await reviewQueue(action) } })
}

function describeUpdate({ updated, marked, conflicts }: DraftUpdate, settle: boolean): Notice | undefined {
  if (conflicts.length > 0) {
    const key = settle
      ? 'draft.update.unsettled'
      : updated.length > 0
        ? 'draft.update.partly'
        : 'draft.update.conflicts'
    return { level: 'warning', text: phrase(key, { paths: listPaths(conflicts), updated: listPaths(updated) }) }
  }
  if (marked.length > 0) return undefined
  const text =
    updated.length > 0 ? phrase('draft.update.done', { paths: listPaths(updated) }) : phrase('draft.update.none')
  return { level: 'info', text }
}

const update = ({ id: draftId }: ShownDraft, settle: boolean) =>
  void work(draftId, phrase('draft.doing.update'), async () => {
    const outcome = await request('draft.update', { draftId, settle })
    return outcome.ok ? describeUpdate(outcome.value, settle) : undefined
  })

async function openDraftReview(draftId: string): Promise<Notice | undefined> {
  const outcome = await request('draft.review', { draftId })
  if (!outcome.ok || openConversationIn(useApp.getState())?.draftId !== draftId) return undefined
  if (!outcome.value.reviewId) return { level: 'info', text: phrase('draft.review.nothing') }
  openReview(outcome.value.reviewId)
  return undefined
}

export const draftActions = {
  review: ({ id: draftId }: ShownDraft) =>
    void focusPaneAfter(work(draftId, phrase('draft.doing.compare'), () => openDraftReview(draftId))),
  update: (draft: ShownDraft) => update(draft, false),
  settle: (draft: ShownDraft) => update(draft, true),
  editor: ({ id: draftId }: ShownDraft) => act('draft.open', { draftId, in: 'editor' }),
  terminal: ({ id: draftId }: ShownDraft) => act('draft.open', { draftId, in: 'terminal' }),
  discard: ({ id: draftId }: ShownDraft) =>
    void work(draftId, phrase('draft.doing.compare'), async () => {
      const outcome = await request('draft.discard', { draftId })
      if (outcome.ok && !outcome.value) useOverlays.setState({ discarding: draftId })
      return undefined
    }),
}

const refreshing = new Set<string>()

/** The user may have edited the draft while they were in another conversation or another program. */
function refreshOpenDraft(): void {
  const { draft, activity } = openConversationIn(useApp.getState()) ?? {}
  if (!draft || activity !== 'done' || refreshing.has(draft.id)) return
  refreshing.add(draft.id)
  void window.outrigger.request('draft.refresh', { draftId: draft.id }).then(() => refreshing.delete(draft.id))
}

window.addEventListener('focus', refreshOpenDraft)
useApp.subscribe(({ transcript }, before) => {
  if (transcript?.conversationId !== before.transcript?.conversationId) refreshOpenDraft()
})

// What an action did is stale once the conversation has gone on.
window.outrigger.listen((push) => {
  const draftId =
    push.type === 'turn' && push.event.type === 'turn_end' && openConversationIn(useApp.getState())?.draftId
  if (draftId && !useDraftWork.getState()[draftId]?.doing) dismissOutcome(draftId)
})
