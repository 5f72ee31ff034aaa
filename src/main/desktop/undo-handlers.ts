import type { undoChannels } from '@shared/channels/undo'
import { UserError } from '@shared/errors'
import type { Handlers } from './handlers'

export const undoHandlers: Handlers<keyof typeof undoChannels> = {
  'undo.open': async ({ core, reviews }, { turn, direction }) => ({
    reviewId: await reviews.openUndo(await core.undo.plan(direction, [turn])),
  }),
  async 'undo.rewind'({ core, reviews }, { conversationId, entryId, what }) {
    const plan = what === 'conversation' ? undefined : await core.undo.planRewind(conversationId, entryId)
    const rewindsTo = what === 'both' ? entryId : undefined
    if (plan) return { reviewId: await reviews.openUndo({ ...plan, undo: { ...plan.undo, rewindsTo } }) }
    if (what === 'files') throw new UserError('undo.noFiles')
    core.turns.rewind(conversationId, entryId)
    return {}
  },
  'undo.store': ({ core }) => core.storeUse(),
}
