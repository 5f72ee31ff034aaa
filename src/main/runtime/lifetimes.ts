// The four objects that a call runs within, from the longest-lived to the shortest. Each refers to the one above it,
// as in `agent.turn.workspace.services`, so a new capability is one field in one of them.
import type { Conversation, Entry, EntryBody } from '@shared/conversation'
import type { TurnEnd, TurnEvent } from '@shared/events'
import type { Mode } from '@shared/workflow'
import type { AgentKind, Delegated, Delegation, Skill } from '../api/agents'
import type { Commands } from '../api/commands'
import type { App, Knowledge } from '../api/tool'
import type { Checkpoints } from '../changes/checkpoint'
import type { Drafts, OpenDraft } from '../changes/draft'
import type { Additions, Extensions } from '../customization/extensions'
import type { Instructions } from '../customization/instructions'
import type { LanguageProject, Languages, ProjectLanguages } from '../language'
import type { McpProject, McpServers } from '../mcp'
import type { Searcher } from '../memory/searcher'
import type { Model } from '../models/model'
import type { Terminal } from '../terminal'
import type { Grants } from '../workspace/path-permissions'
import type { Known } from '../workspace/seen'
import type { Storage } from '../workspace/storage'
import type { Person } from './approval'
import type { Budget } from './budget'
import type { Guard } from './guard'
import type { Recorder, UnfencedFolder } from './recorder'
import type { Resources } from './resources'
import type { Toolbox } from './toolbox'

/** Lasts as long as the process. */
export interface Services {
  storage: Storage
  terminal: Terminal
  checkpoints: Checkpoints
  drafts: Drafts
  searcher: Searcher
  languages: Languages
  mcp: McpServers
  extensions: Extensions
  resources: Resources
  /** What only the desktop app can do. */
  app?: App
}

/** A folder that agents work in. */
export interface Workspace {
  services: Services
  /** The project owns trust, saved rules, settings and memory, whichever folder the work is done in. */
  project: { id: number; root: string }
  /** The real path of the folder. */
  root: string
  /** Set where the folder is a draft's. */
  draft?: OpenDraft
  /** Gives what is allowed at this moment, so that a change of settings applies in the middle of a turn. */
  grants(): Grants
  /** What a language server or an MCP server needs in order to start in this folder. */
  serverProject(): LanguageProject & McpProject
}

/** Runs from one message of the user's to the answer. Its sub-agents share it. */
export interface Turn {
  workspace: Workspace
  id: number
  conversation: Conversation
  signal: AbortSignal
  /** Absent when nobody is there to be asked. */
  person?: Person
  /** Every question that does not require a person is answered with yes. */
  yes?: boolean
  budget: Budget
  recorder: Recorder
  /** Gives the project's folder if the turn works in a draft and this system has no fence. */
  unfencedFolder: () => Promise<UnfencedFolder | undefined>
  refusals: TurnEnd['refusals']
  skills: Skill[]
  agentKinds: AgentKind[]
  /** The built-in tools, and all that the user's extensions add. */
  additions: Additions
}

export type NewEntry = EntryBody & {
  /** The call was allowed to read a secret, so the values of secret files stay in its result. This is not stored. */
  showsSecret?: boolean
}

/** An agent's conversation so far, and the way to add to it. */
export interface Transcript {
  entries: Entry[]
  /** Stores the entry, and tells the front ends of it. */
  append(body: NewEntry): void
  emit(event: TurnEvent): void
}

/** One model with its tools: the conversation's own, or a sub-agent. */
export interface Agent {
  turn: Turn
  /** Set for a sub-agent. */
  name?: string
  mode: Mode
  model: Pick<Model, 'name' | 'vision' | 'contextWindow'>
  transcript: Transcript
  toolbox: Toolbox
  commands: Commands
  languages: ProjectLanguages
  /** The part of a tool's context that stays the same from call to call. */
  knowledge: Knowledge
  instructions: Instructions
  guard: Guard
  /** The version of each file that the model has seen. */
  known: Known
  /** The files that results have named as holding a command's whole output. */
  fullOutputs: Set<string>
  /** The files that this agent's tools have changed, as people see their paths. */
  changedFiles: Set<string>
  /** Starts a sub-agent. Absent where none may be started. */
  delegate?: (delegation: Delegation, callId: string) => Promise<Delegated>
}
