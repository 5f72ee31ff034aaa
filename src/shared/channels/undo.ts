import { z } from 'zod'
import type { StoreUse } from '../undo'
import { id, takes } from './takes'

export const undoChannels = {
  /**
   * Opens the preview, a review with `undo` set, in place of the conversation's earlier one. Gives no id if no file is
   * left to change: the turn then counts as undone or redone at once. Fails while the conversation runs.
   */
  'undo.open': takes(z.strictObject({ conversationId: id, turn: z.int(), direction: z.enum(['undo', 'redo']) })).gives<{
    reviewId?: string
  }>(),
  /**
   * Goes back to just before that user entry. Files go through a preview, and with `both` the conversation follows
   * when it is finished. A rewound message returns to the composer by an `unsent` push, and its branch is kept beside
   * the `feedback` entry that takes its place.
   */
  'undo.rewind': takes(
    z.strictObject({ conversationId: id, entryId: z.int(), what: z.enum(['files', 'conversation', 'both']) }),
  ).gives<{ reviewId?: string }>(),
  'undo.store': takes(z.void()).gives<StoreUse>(),
}
