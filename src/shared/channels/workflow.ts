import { z } from 'zod'
import type { Entry } from '../conversation'
import type { WorkDocument } from '../workflow'
import { conversationChoices } from './conversation'
import { id, projectId, takes } from './takes'

const path = z.string().min(1).max(1000)
const version = id
/** The documents are those of this conversation's draft, if it has one. */
const conversationId = id.optional()

const gate = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('approve'), version }),
  z.strictObject({ action: z.literal('revise'), request: z.string().trim().min(1) }),
  z.strictObject({ action: z.literal('fix'), version, findingIds: z.array(id) }),
])
export type Gate = z.output<typeof gate>

export const workflowChannels = {
  /** Latest first. A `stored` push says when to ask again. */
  'workflow.documents': takes(z.strictObject({ projectId, conversationId })).gives<WorkDocument[]>(),
  /** Fails if the document is no longer that version. */
  'workflow.save': takes(z.strictObject({ projectId, conversationId, path, version, text: z.string() })).gives(),
  /** Starts the turn that the gate leads to: in that conversation, or else in a new one. */
  'workflow.pass': takes(
    z.strictObject({
      projectId,
      conversationId,
      path,
      gate,
      ...conversationChoices,
    }),
  ).gives(),
  'agent.entries': takes(z.strictObject({ conversationId: id })).gives<Entry[]>(),
}
