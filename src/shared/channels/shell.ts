import { z } from 'zod'
import type { CommandId } from '../app-commands'
import type { Conversation } from '../conversation'
import { id, takes } from './takes'

export const shellChannels = {
  /** Asks for a `view`. Fails when the core cannot open; asking again tries again. */
  'window.ready': takes(z.void()).gives(),
  /** Opens a file in the user's editor. A relative path starts at the conversation's project, or else the open one. */
  'editor.open': takes(
    z.strictObject({ conversationId: id.optional(), path: z.string().min(1), line: z.int().min(1).optional() }),
  ).gives(),
  /** Asks where to save it. */
  'conversation.export': takes(z.strictObject({ conversationId: id })).gives(),
  /** Those of every recent project. */
  'conversation.all': takes(z.void()).gives<Conversation[]>(),
  /** The commands that the menus offer now. */
  'menu.update': takes(z.strictObject({ enabled: z.array(id) })).gives(),
}

/** What the native side asks of the page. */
export type ShellPush = { type: 'run'; command: CommandId }
