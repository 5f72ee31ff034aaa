import { z } from 'zod'
import type { Project } from '../conversation'
import type { Hits, Note } from '../memory'
import { id, projectId, takes } from './takes'

const text = z.string()
const inProject = z.strictObject({ projectId: projectId.optional() })

const change = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('edit'), text }),
  z.strictObject({ action: z.literal('takeBack'), text }),
  z.strictObject({ action: z.literal('pin'), pinned: z.boolean() }),
  inProject.extend({ action: z.literal('move') }),
  z.strictObject({ action: z.enum(['forget', 'restore']) }),
])

export const memoryChannels = {
  /** Opens the memory window, or brings it to the front. */
  'memory.open': takes(z.void()).gives(),
  'memory.projects': takes(z.void()).gives<{ projects: Project[]; openId?: number }>(),
  'memory.search': takes(
    inProject.extend({
      text,
      kind: z.enum(['all', 'notes', 'forgotten', 'conversations']),
      since: z.int().optional(),
      limit: z.int().positive(),
    }),
  ).gives<Hits>(),
  /** Opens a conversation in the main window, at that entry and on its branch, with `match` marked. */
  'memory.show': takes(
    z.strictObject({ conversationId: id, entryId: z.int().optional(), match: text.optional() }),
  ).gives(),
  'memory.waking': takes(z.strictObject({ projectId })).gives<string>(),
  /** These two ask for a file, and give nothing when that is cancelled. */
  'memory.export': takes(inProject).gives<{ file: string } | undefined>(),
  'memory.import': takes(inProject).gives<{ added: number; skipped: number } | undefined>(),
  'note.find': takes(z.strictObject({ id })).gives<Note | undefined>(),
  'note.add': takes(inProject.extend({ text })).gives(),
  'note.change': takes(z.strictObject({ id, change })).gives(),
}

export type MemoryPush =
  /** Notes or conversations may have changed, here or in another process. Both windows get it. */
  { type: 'stored' } | { type: 'reveal'; entryId?: number; match?: string }
