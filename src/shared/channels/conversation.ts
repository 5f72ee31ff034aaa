import { z } from 'zod'
import { ATTACHMENT_LIMIT } from '../attachments'
import type { Conversation, Entry, TurnChange } from '../conversation'
import { efforts } from '../settings'
import { modes } from '../workflow'
import { chosenChecks } from './checks'
import { modelName } from './models'
import { rules } from './settings'
import { id, projectId, takes } from './takes'

const name = z.string().max(1000)
const attachment = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('text'), name, text: z.string().max(ATTACHMENT_LIMIT.textLength) }),
  z.strictObject({
    kind: z.literal('image'),
    name,
    mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
    base64: z.base64().max(ATTACHMENT_LIMIT.imageBase64Length),
  }),
])
const message = z.strictObject({
  text: z.string(),
  attachments: z.array(attachment).max(ATTACHMENT_LIMIT.count).optional(),
})

const answer = z.union([
  z.strictObject({ allow: z.literal(true), rules: rules.optional(), text: z.string().optional() }),
  z.strictObject({ allow: z.literal(false), note: z.string().optional() }),
])

/** What a turn's start may choose for the conversation, from that turn on. */
export const conversationChoices = {
  draft: z.boolean().optional(),
  checks: chosenChecks.optional(),
  model: modelName.optional(),
  effort: z.enum(efforts).optional(),
}

const conversationId = id
const entryId = z.int()

export const conversationChannels = {
  /** Without an id: a new conversation. One of another project opens that project. */
  'conversation.open': takes(z.strictObject({ conversationId: id.optional() })).gives(),
  /** The page of entries before that one, oldest first. */
  'conversation.earlier': takes(z.strictObject({ conversationId, before: entryId })).gives<{
    entries: Entry[]
    hasEarlier: boolean
  }>(),
  /** The ids of the entries, loaded or not, whose text holds `query`, ignoring case. Oldest first. */
  'conversation.find': takes(z.strictObject({ conversationId, query: z.string().min(1) })).gives<number[]>(),
  /** Shows the branch that goes through that entry, one of some entry's `branches`. */
  'conversation.branch': takes(z.strictObject({ conversationId, entryId })).gives(),
  /** Opens a new conversation that holds everything up to and including that entry. */
  'conversation.fork': takes(z.strictObject({ conversationId, entryId })).gives(),
  'conversation.update': takes(
    z.strictObject({
      conversationId,
      title: z.string().trim().min(1).max(200).optional(),
      pinned: z.boolean().optional(),
      archived: z.boolean().optional(),
      acceptsEdits: z.boolean().optional(),
      checks: chosenChecks.optional(),
      /** With `null`, the conversation follows the default in the settings again. */
      model: modelName.nullish(),
      effort: z.enum(efforts).nullish(),
    }),
  ).gives(),
  /** Asks where to save it. */
  'conversation.export': takes(z.strictObject({ conversationId: id })).gives(),
  /** Those of every recent project. */
  'conversation.all': takes(z.void()).gives<Conversation[]>(),
  /** Fails while it runs. Without `discardsDraft`, a draft with unapplied work passes to a new conversation. */
  'conversation.delete': takes(z.strictObject({ conversationId, discardsDraft: z.boolean().optional() })).gives(),
  /**
   * Without a message: go on after a failure. With `replaces`, the message takes the place of that user entry, on a
   * new branch: an edit, or with the same text a retry.
   */
  'turn.start': takes(
    z.strictObject({
      projectId,
      conversationId: id.optional(),
      message: message.optional(),
      replaces: entryId.optional(),
      compact: z.boolean().optional(),
      mode: z.enum(modes).optional(),
      ...conversationChoices,
    }),
  ).gives<{ conversationId: string }>(),
  /** The files that keep their changes if that user entry is replaced. */
  'resend.changed': takes(z.strictObject({ conversationId, entryId })).gives<string[]>(),
  /** Undoes those changes. If that needs a decision, it writes nothing, and gives the id of the preview instead. */
  'resend.undo': takes(z.strictObject({ conversationId, entryId })).gives<{ reviewId?: string }>(),
  /** Opens the preview of undoing turns whose changes were kept then, as `undo.open` does for one. */
  'resend.undoKept': takes(z.strictObject({ turns: z.array(z.int()).min(1) })).gives<{ reviewId?: string }>(),
  /**
   * Queues a message for the running turn's next step, and gives its text with a slash command expanded. Gives nothing
   * if the turn has just ended: start one instead.
   */
  'turn.steer': takes(z.strictObject({ conversationId, message })).gives<{ text: string } | undefined>(),
  /** False if the model has it already. */
  'turn.takeBack': takes(z.strictObject({ conversationId, messageId: id })).gives<boolean>(),
  'turn.stop': takes(z.strictObject({ conversationId })).gives(),
  'turn.change': takes(z.strictObject({ turn: z.int() })).gives<TurnChange>(),
  'question.answer': takes(z.strictObject({ questionId: id, answer })).gives(),
}
