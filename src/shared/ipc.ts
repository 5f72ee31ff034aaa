// Everything that crosses between the window and the main process. The window imports only the types.
import { z } from 'zod'
import { composerChannels } from './channels/composer'
import { conversationChannels } from './channels/conversation'
import { doctorChannels } from './channels/doctor'
import { exhibitChannels, type ShownExhibit } from './channels/exhibits'
import { mcpChannels } from './channels/mcp'
import { memoryChannels, type MemoryPush } from './channels/memory'
import { modelChannels, type Download } from './channels/models'
import { reviewChannels } from './channels/review'
import { shellChannels, type ShellPush } from './channels/shell'
import { id, projectId, takes } from './channels/takes'
import { undoChannels } from './channels/undo'
import { subagentsChange, workflowChannels } from './channels/workflow'
import type { Conversation, Entry, Message, Project, Usage } from './conversation'
import type { Phrase } from './i18n'
import type { LiveEvent, LiveTurn } from './live'
import { presets } from './presets'
import type { Review } from './review'
import { oneLine, settingChange } from './setting-changes'
import { providerSchema, type ProviderSettings, type Settings, type Source } from './settings'
import type { CommandSession } from './terminal'
import type { ProjectOffer, SavedRule } from './trust'
import type { Use } from './uses'
import type { Mode, Todo } from './workflow'

export type Activity = 'running' | 'waiting' | 'done'

export interface Notice {
  level: 'info' | 'warning' | 'error'
  text: Phrase
}

export type ShownSettings = Pick<
  Settings,
  | 'permissions'
  | 'tools'
  | 'commands'
  | 'sandbox'
  | 'additionalDirectories'
  | 'secretFiles'
  | 'undo'
  | 'reasoningEffort'
  | 'maxCost'
  | 'retrySeconds'
  | 'subagents'
  | 'computer'
>

export interface ToolDeclaration {
  name: string
  label: Phrase
  description: string
  uses: Use[]
}

export interface SettingsView {
  /** In force in the open project. */
  values: ShownSettings
  /** The user's own file alone, which is what the window edits. */
  own: ShownSettings
  sources: Record<string, Source>
  tools: ToolDeclaration[]
  rules: SavedRule[]
  offer?: ProjectOffer
  /** Also of a project that brings nothing. */
  trust?: Pick<ProjectOffer, 'digest' | 'trusted'>
  /** The names of the MCP servers. */
  servers: string[]
}

export interface ProjectScript {
  command: string
  /** The script's own text as a string, or else a description. */
  runs: Phrase
}

/** What surrounds the open conversation. Small enough to send whole whenever any of it changes. */
export interface Overview {
  project?: Project
  projects: (Project & { activity: Activity })[]
  conversations: (Conversation & { activity: Activity; runsElsewhere: boolean })[]
  model?: string
  theme: Settings['theme']
  locale: Settings['locale']
  editor: Settings['editor']
  settingsFile: string
  settingsProblems: Notice[]
  settings: SettingsView
  exhibits: ShownExhibit[]
  /** The offer of presets and rules has been neither answered nor dismissed for this project. */
  firstOpening: boolean
}

export interface Transcript {
  conversationId: string
  /** The latest ones. */
  entries: Entry[]
  hasEarlier: boolean
  /** The turns that have changed files. */
  changedTurns: number[]
  /** Those of them that are undone now. */
  undoneTurns: number[]
  /** By turn, for the whole conversation. */
  usage: Record<number, Usage>
  mode: Mode
  todos: Todo[]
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
  /** Steering messages that a turn ended without taking. They go back into that conversation's draft. */
  | { type: 'unsent'; conversationId: string; messages: Message[] }
  /** Every open review of the open conversation. It follows each `view`, and each change to one. */
  | { type: 'reviews'; conversationId: string; reviews: Review[] }
  | ShellPush
  | MemoryPush
  | { type: 'download'; download: Download }
  | { type: 'commands'; sessions: CommandSession[] }
  | { type: 'output'; screenId: string; bytes: Uint8Array }

const connection = z.strictObject({
  provider: id.regex(/^[^/]+$/),
  type: providerSchema.shape.type,
  baseUrl: z.string().trim().optional(),
  key: z.string().trim().optional(),
  model: z.string().trim(),
})
export type Connection = z.output<typeof connection>

const rules = z.array(z.strictObject({ kind: z.enum(['command', 'read', 'tool', 'host']), text: oneLine }))

const answer = z.union([
  z.strictObject({ allow: z.literal(true), rules: rules.optional(), text: z.string().optional() }),
  z.strictObject({ allow: z.literal(false), note: z.string().optional() }),
])

export const channels = {
  ...conversationChannels,
  ...reviewChannels,
  ...undoChannels,
  ...composerChannels,
  ...shellChannels,
  ...modelChannels,
  ...exhibitChannels,
  ...mcpChannels,
  ...memoryChannels,
  ...workflowChannels,
  ...doctorChannels,
  /** Asks for a `view`. Fails when the core cannot open; asking again tries again. */
  'window.ready': takes(z.void()).gives(),
  'project.pick': takes(z.void()).gives(),
  'project.open': takes(z.strictObject({ projectId })).gives(),
  'project.scripts': takes(z.strictObject({ projectId })).gives<ProjectScript[]>(),
  /** Answers the offer of a first opening. */
  'project.setUp': takes(z.strictObject({ projectId, preset: z.enum(presets).optional(), rules })).gives(),
  /** Without a digest: takes the trust back. */
  'project.trust': takes(z.strictObject({ projectId, digest: id.optional() })).gives(),
  'rule.remove': takes(z.strictObject({ projectId, ruleId: z.int() })).gives(),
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
  'settings.refresh': takes(z.void()).gives(),
  'settings.change': takes(z.union([settingChange, subagentsChange])).gives(),
  'settings.preset': takes(z.strictObject({ preset: z.enum(presets) })).gives(),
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
