// Everything that crosses between the window and the main process. The window imports only the types.
import { z } from 'zod'
import type { Conversation, Entry, Project } from './conversation'
import type { Phrase } from './i18n'
import type { LiveEvent, LiveTurn } from './live'
import { providerSchema, settingsSchema, type ProviderSettings, type Settings } from './settings'
import type { CommandSession } from './terminal'

export type Activity = 'running' | 'waiting' | 'done'

export interface Notice {
  level: 'info' | 'warning' | 'error'
  text: Phrase
}

/** What surrounds the open conversation. Small enough to send whole whenever any of it changes. */
export interface Overview {
  project?: Project
  projects: (Project & { activity: Activity })[]
  conversations: (Conversation & { activity: Activity; runsElsewhere: boolean })[]
  model?: string
  theme: Settings['theme']
  settingsFile: string
  settingsProblems: Notice[]
}

export interface Transcript {
  conversationId: string
  entries: Entry[]
  /** Present while this process runs a turn in it. */
  live?: LiveTurn
}

export type KeySource = 'environment' | 'keychain' | 'file'

/** A provider that is set up, or a preset for one. It says where a key is, never what it is. */
export interface ProviderChoice {
  name: string
  label: Phrase
  type: ProviderSettings['type']
  baseUrl?: string
  models: string[]
  keySource?: KeySource
}

/** State reaches the window only this way, in order, so a snapshot and the deltas after it cannot cross. */
export type Push =
  | { type: 'view'; overview: Overview; transcript?: Transcript }
  | { type: 'overview'; overview: Overview }
  | { type: 'turn'; conversationId: string; event: LiveEvent }
  | { type: 'notice'; notice: Notice }
  | { type: 'compose'; text: string }
  | { type: 'commands'; sessions: CommandSession[] }
  | { type: 'output'; screenId: string; bytes: Uint8Array }

const id = z.string().min(1).max(200)

const connection = z.strictObject({
  provider: id.regex(/^[^/]+$/),
  type: providerSchema.shape.type,
  baseUrl: z.string().trim().optional(),
  key: z.string().trim().optional(),
  model: z.string().trim(),
})
export type Connection = z.output<typeof connection>

const answer = z.union([
  z.strictObject({ allow: z.literal(true) }),
  z.strictObject({ allow: z.literal(false), note: z.string().optional() }),
])

/** `reply` exists only as a type; the tuple keeps an `undefined` in it. */
const takes = <Schema extends z.ZodType>(schema: Schema) => ({
  gives: <Reply = void>(): { schema: Schema; reply?: [Reply] } => ({ schema }),
})

export const channels = {
  /** Asks for a `view`. Fails when the core cannot open; asking again tries again. */
  'window.ready': takes(z.void()).gives(),
  'project.pick': takes(z.void()).gives(),
  'project.open': takes(z.strictObject({ projectId: z.int() })).gives(),
  /** Without an id: a new conversation. */
  'conversation.open': takes(z.strictObject({ conversationId: id.optional() })).gives(),
  /** Without text: go on after a failure. */
  'turn.start': takes(
    z.strictObject({ projectId: z.int(), conversationId: id.optional(), text: z.string().min(1).optional() }),
  ).gives<{ conversationId: string }>(),
  'turn.stop': takes(z.strictObject({ conversationId: id })).gives(),
  'question.answer': takes(z.strictObject({ questionId: id, answer })).gives(),
  'stored.text': takes(z.strictObject({ hash: id.regex(/^[0-9a-f]+$/), encoding: id.optional() })).gives<
    string | undefined
  >(),
  /** The window has one screen: attaching it to a command detaches it from the last. */
  'command.attach': takes(z.strictObject({ id, screenId: id })).gives(),
  'command.detach': takes(z.void()).gives(),
  'command.write': takes(z.strictObject({ id, keys: z.string() })).gives(),
  'command.resize': takes(z.strictObject({ id, cols: z.int(), rows: z.int() })).gives(),
  'command.background': takes(z.strictObject({ id })).gives(),
  'command.kill': takes(z.strictObject({ id })).gives(),
  'models.list': takes(z.void()).gives<ProviderChoice[]>(),
  'models.test': takes(connection).gives<{ models: string[] }>(),
  'models.save': takes(connection).gives<{ keySavedIn?: 'keychain' | 'file' }>(),
  'theme.save': takes(z.strictObject({ theme: settingsSchema.shape.theme })).gives(),
}

export type Channel = keyof typeof channels
export type Input<C extends Channel> = z.output<(typeof channels)[C]['schema']>
export type Reply<C extends Channel> = (typeof channels)[C] extends { reply?: [infer Value] } ? Value : never

/** A failure travels as data: Electron would wrap a thrown error in text of its own. */
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; error: Phrase }

export interface Bridge {
  request<C extends Channel>(channel: C, input: Input<C>): Promise<Outcome<Reply<C>>>
  listen(listener: (push: Push) => void): void
}
