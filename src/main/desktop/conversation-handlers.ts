import type { conversationChannels } from '@shared/channels/conversation'
import type { reviewChannels } from '@shared/channels/review'
import type { Handlers } from './handlers'

export const conversationHandlers: Handlers<keyof typeof conversationChannels | keyof typeof reviewChannels> = {
  'conversation.open': (desk, { conversationId }) => desk.openConversation(conversationId),
  'conversation.earlier': ({ core }, { conversationId, before }) => core.history.page(conversationId, before),
  'conversation.find': ({ core }, { conversationId, query }) => core.history.find(conversationId, query),
  'conversation.branch': (desk, { conversationId, entryId }) => {
    desk.core.history.follow(conversationId, entryId)
    desk.refreshView()
  },
  'conversation.fork': (desk, { conversationId, entryId }) =>
    desk.openConversation(desk.core.history.fork(conversationId, entryId)),
  'conversation.update': (desk, { conversationId, ...change }) =>
    desk.change(() => desk.core.history.update(conversationId, change)),
  'conversation.delete': (desk, { conversationId }) => desk.deleteConversation(conversationId),

  'turn.start': (desk, input) => desk.startTurn(input),
  'turn.steer': ({ turns }, { conversationId, message }) => turns.steer(conversationId, message),
  'turn.takeBack': ({ turns }, { conversationId, messageId }) => turns.takeBack(conversationId, messageId),
  'turn.stop': ({ turns }, { conversationId }) => turns.stop(conversationId),
  'question.answer': ({ turns }, { questionId, answer }) => turns.answer(questionId, answer),

  'review.text': ({ reviews }, { reviewId, path }) => reviews.text(reviewId, path),
  'review.act': ({ reviews }, { reviewId, action }) => reviews.act(reviewId, action),
  'review.finish': (desk, { reviewId, rest, acceptEdits }) =>
    desk.reviews.finish(reviewId, rest, acceptEdits).then(desk.refresh),
  'review.decline': ({ reviews }, { reviewId }) => reviews.decline(reviewId),
  'review.discard': ({ reviews }, { reviewId }) => reviews.discard(reviewId),
  'review.applied': async (desk, { conversationId, turn }) => ({
    reviewId: await desk.reviews.openApplied(desk.conversationWith(conversationId), turn),
  }),
  'stored.text': ({ core }, content) => core.storedText(content),
  'stored.image': ({ core }, { hash }) => core.storedImage(hash),
}
