import { z } from 'zod'
import type { Phrase } from '../i18n'
import { id, projectId, takes } from './takes'

/** The user's own slash command, or why its file was skipped. */
export type Prompt = { name: string; description?: string; body: string } | { name: string; warning: Phrase }

export interface PathMatch {
  /** From the project's root, with forward slashes. A folder's ends in one. */
  path: string
  /** Which of its characters matched. */
  indexes: number[]
}

const unsentSchema = z.strictObject({
  /** A conversation's id, `new-` and a project's, or for the changes asked of a document `revise-PROJECT:PATH`. */
  key: z.string().regex(/^([\w-]{1,64}|revise-\d+:.{1,1000})$/),
  part: z.enum(['text', 'attachments', 'steered']),
  value: z.union([z.string(), z.array(z.unknown())]),
})

/** A part of what the user has written and not sent. */
export type Unsent = z.output<typeof unsentSchema>

export const composerChannels = {
  'composer.unsent': takes(z.strictObject({})).gives<Unsent[]>(),
  /** An empty value removes the part. */
  'composer.keep': takes(unsentSchema).gives(),
  /** The best few. Without a query, the top of the project, or of the conversation's draft. */
  'composer.paths': takes(
    z.strictObject({ projectId, conversationId: id.optional(), query: z.string().max(500) }),
  ).gives<PathMatch[]>(),
  'composer.prompts': takes(z.strictObject({ projectId })).gives<Prompt[]>(),
  /**
   * Takes the bytes, so the window can read only what the user gave it. If they are those of the file at `path`, an
   * editor's unsaved text stands in for them. Undefined for a binary file.
   */
  'composer.decode': takes(
    z.strictObject({ projectId, bytes: z.instanceof(Uint8Array), path: z.string().optional() }),
  ).gives<string | undefined>(),
}
