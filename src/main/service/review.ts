// The channels for reviews, and for undo, whose preview is a review.
import type { reviewChannels } from '@shared/channels/review'
import { UserError } from '@shared/errors'
import type { Handlers } from './window-state'

export const reviewHandlers: Handlers<keyof typeof reviewChannels> = {
  'review.text': ({ reviews }, { reviewId, path }) => reviews.text(reviewId, path),
  'review.act': ({ reviews }, { reviewId, action }) => reviews.act(reviewId, action),
  'review.finish': (state, { reviewId, rest, acceptEdits }) =>
    state.reviews.finish(reviewId, rest, acceptEdits).then(state.refresh),
  'review.decline': ({ reviews }, { reviewId }) => reviews.decline(reviewId),
  'review.discard': ({ reviews }, { reviewId }) => reviews.discard(reviewId),
  'review.applied': async (state, { conversationId, turn }) => ({
    reviewId: await state.reviews.openApplied(state.conversationWith(conversationId), turn),
  }),
  'stored.text': ({ core }, content) => core.storedText(content),
  'stored.image': ({ core }, { hash }) => core.storedImage(hash),

  'undo.open': async ({ core, reviews }, { turn, direction }) => ({
    reviewId: await reviews.openUndo(await core.undo.plan(direction, [turn])),
  }),
  async 'undo.rewind'({ core, reviews, rewound }, { conversationId, entryId, what }) {
    const plan = what === 'conversation' ? undefined : await core.undo.planRewind(conversationId, entryId)
    const rewindsTo = what === 'both' ? entryId : undefined
    if (plan) return { reviewId: await reviews.openUndo({ ...plan, undo: { ...plan.undo, rewindsTo } }) }
    if (what === 'files') throw new UserError('undo.noFiles')
    rewound(conversationId, core.undo.rewind(conversationId, entryId))
    return {}
  },
  'undo.store': ({ core }) => core.storeUse(),
}
