// The channels for checks.
import type { checkChannels } from '@shared/channels/checks'
import type { CheckRun } from '@shared/checks'
import { UserError } from '@shared/errors'
import type { StartedTurn } from '../conversation/turn'
import { suggestedChecks } from '../customization/suggested-checks'
import type { Handlers, WindowState } from './window-state'

async function recheck(
  { rechecks, pushes, draftWatch, conversationWith }: WindowState,
  conversationId: string,
  subject: NonNullable<CheckRun['subject']>,
  start: () => Promise<StartedTurn>,
): Promise<void> {
  const { running, draftId } = conversationWith(conversationId)
  if (running || rechecks.has(conversationId)) throw new UserError('error.conversationRunning')
  rechecks.set(conversationId, subject)
  const forget = (): void => void rechecks.delete(conversationId)
  const started = pushes.readLogin().then(() => draftWatch.inOrder(draftId, start))
  started.then(({ ended }) => ended).then(forget, forget)
  await started
}

export const checkHandlers: Handlers<keyof typeof checkChannels> = {
  'checks.suggest': ({ rootOf }, { projectId }) => suggestedChecks(rootOf(projectId)),
  async 'checks.verdict'({ core, draftWatch, conversationWith }, { conversationId, reviewId }) {
    const { draftId } = conversationWith(conversationId)
    const verdict = await draftWatch.inOrder(draftId, () => core.checks.verdict(conversationId, reviewId))
    const run = verdict && core.checks.findRun(conversationId, verdict.entryId)
    return run && { ...verdict, run }
  },
  'checks.run': (state, { conversationId, reviewId }) =>
    recheck(state, conversationId, 'kept', () => state.core.checks.run(conversationId, { reviewId })),
  'checks.runBefore': (state, { conversationId, entryId }) =>
    recheck(state, conversationId, 'before', () => state.core.checks.runBefore(conversationId, entryId)),
  'checks.followDrafts': ({ draftWatch }, { projectId }) => draftWatch.followVerdicts(projectId),
}
