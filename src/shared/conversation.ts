// The stored form of a conversation. Users keep these entries across releases: add fields, never change one.
import type { CheckRun } from './checks'
import type { Phrase } from './i18n'
import type { Effort } from './settings'
import type { CommandEnd } from './terminal'
import type { Image, View } from './views'
import type { Mode, Todo } from './workflow'

export interface Project {
  id: number
  /** The real path of the folder. */
  root: string
  name: string
  openedAt: number
}

export interface Conversation {
  id: string
  projectId: number
  root: string
  title: string
  createdAt: number
  updatedAt: number
  pinned: boolean
  archived: boolean
  /** Edits inside the project are written without a review, in this conversation. */
  acceptsEdits: boolean
  /** It works in a draft. `draftId` is absent until that is begun, and once it has been discarded or cleared away. */
  inDraft: boolean
  draftId?: string
  /** The checks that were chosen for it, beside those of the settings. */
  checks: string[]
  /** The model and the effort that were chosen for it. Without a choice it follows the settings. */
  model?: string
  effort?: Effort
  /** A turn runs in it, in this process or another. */
  running: boolean
  /** A turn ended while the window showed another conversation, and this one has not been opened since. */
  unread: boolean
  /** Its last turn ended in an error, at a limit, with a failed check or with its process. */
  failed: boolean
  /** What it has changed in the project's folder, less what was undone. Absent if that is nothing. */
  size?: ChangeSize
  /** The path of the design or the plan that its last turn wrote. */
  proposal?: string
}

export interface Usage {
  /** Cached ones included. */
  inputTokens: number
  outputTokens: number
  /** Of the input, those read from the provider's cache. */
  cachedTokens?: number
  /** Absent where the model's price is not known. */
  costUsd?: number
}

/** What fills the model's context, in tokens. */
export interface ContextUse {
  window: number
  prompt: number
  tools: number
  messages: number
  results: number
}

/** From here on the model sees less of the entries before. Nothing is removed from the store. */
export interface Compaction {
  /** How many entries of the path are old. A count, since a fork gives its entries new ids. */
  upTo: number
  /** It stands for the old entries. Without one they stay, less their tool output. */
  summary?: string
  /** The most bytes of each result between the old entries and this one. */
  recentBytes?: number
  /** The old entries lose their screenshots, and nothing else. */
  onlyScreenshots?: boolean
  /** The skills whose text stays whole. */
  skills?: string[]
  /** Of the request for the summary. */
  usage?: Usage
  tokensBefore: number
  context: ContextUse
}

/** Whatever a provider wants back with a part, such as a signature. Only models/ looks inside. */
type ProviderData = Record<string, Record<string, unknown>>

export interface ToolCall {
  id: string
  name: string
  /** As the model sent them, which need not be valid JSON. */
  input: string
  /** A number in `input` that may have been rounded on its way from the model. Such a call is refused. */
  rounded?: string
}

export type ReplyPart = (
  { type: 'text'; text: string } | { type: 'reasoning'; text: string } | ({ type: 'call' } & ToolCall)
) & { providerData?: ProviderData }

/** A version of a file that a result showed to the model. */
export interface SeenFile {
  /** The real path. */
  path: string
  hash: string
  /** As it was read or written, so that the same bytes are never guessed at twice. */
  encoding?: string
  /** The lines shown in full, of `total`. Absent when the result showed only scattered lines. */
  lines?: { from: number; to: number; total: number }
  /** The version that the model's own edit turned into this one. What it knew of that, it knows of this. */
  editOf?: string
  /** The path under which the model came to know this version. */
  movedFrom?: string
}

export type ResultStatus = 'ok' | 'error' | 'denied'

/** What the user wrote in a review, or with a refusal. */
export interface Remarks {
  note?: string
  comments: { path: string; line: number; quote: string; text: string }[]
}

export interface ToolResult {
  callId: string
  name: string
  status: ResultStatus
  /** Set on an error that is no failure of the call: the user saved the same lines, or the turn ended first. */
  cause?: 'conflict' | 'interrupted'
  /** What the model reads. */
  text: string
  images?: Image[]
  isScreenshot?: boolean
  /** What people read: what the call was, how it went, and the details. */
  title: Phrase
  summary?: Phrase
  view?: View
  remarks?: Remarks
  /** The call did nothing but read the project's files. */
  isLookup?: boolean
  seen?: SeenFile[]
  /** The files that the call has written, as people see their paths. */
  written?: string[]
  /** The file that `text` names as holding all the output. */
  fullOutput?: string
  /** The group of tools that is offered from here on. */
  loadedGroup?: string
  /** The skill whose instructions `text` holds. */
  skill?: string
}

/** How a call came out whose review was finished after its result had been stored. */
export type LateResult = Pick<ToolResult, 'callId' | 'status' | 'cause' | 'summary' | 'view'>

export interface ChangeSize {
  files: number
  /** Absent once the store has let go of a version that they would be counted in. */
  lines?: { added: number; removed: number }
}

/** What a turn has changed, net. */
export interface TurnChange extends ChangeSize {
  /** The files are a draft's, so the user's folder is as it was. */
  isInDraft?: boolean
  /** The names of the first few files. */
  names: string[]
  /** In how many of the files it is undone now. */
  undoneFiles: number
  /** It has also changed what is not counted: git's own data, or something that undo does not cover. */
  beyond?: 'repository' | 'uncovered'
}

/** What the runtime itself tells the model in the middle of a turn. The model reads `text`, and people `title`. */
export interface Reminder {
  type: 'reminder'
  title: Phrase
  text: string
  /** The files that `text` names as holding commands' whole output. */
  fullOutputs?: string[]
  /** The commands that `text` reports as over. One that went with an earlier process has no `end`. */
  ended?: { id: string; end?: CommandEnd }[]
  /** The skill whose instructions `text` holds. */
  skill?: string
}

export type TextAttachment = { kind: 'text'; name: string; text: string }

export type Attachment = TextAttachment | ({ kind: 'image'; name: string } & Image)

export interface Message {
  text: string
  attachments?: Attachment[]
}

export type EntryBody =
  | ({ type: 'user' } & Message)
  /** What the user did in a review that no call waited for, or at a gate. The model reads `text`, and people `title`. */
  | {
      type: 'feedback'
      title: Phrase
      text: string
      todos?: Todo[]
      action?: 'undo' | 'redo' | 'rewind'
      remarks?: Remarks
      /** The calls of that turn whose review this finishes. */
      settles?: { turn: number; results: LateResult[] }
      /** The turns that were left on another branch here, while their changes stayed on the disk. */
      keptTurns?: number[]
      /** The id of the commit that the user made of the conversation's changes. */
      commit?: string
      /** The branch that got that commit, unless `HEAD` was detached. */
      branch?: string
    }
  /**
   * A project's instruction file, what the conversation woke with, or the project's state on that `day`. The model reads
   * `text` as if the user had sent it.
   */
  | { type: 'instructions'; path: string; text: string; source?: 'memory' | 'project'; day?: string }
  | Reminder
  | CheckRun
  /** `partial`: a stop or a failure ended its stream. */
  | { type: 'reply'; model: string; parts: ReplyPart[]; usage: Usage; partial?: boolean; context?: ContextUse }
  | ({ type: 'compaction' } & Compaction)
  | ({ type: 'result' } & ToolResult)
  /** The mode from here on. The model learns of it from its system prompt. */
  | { type: 'mode'; mode: Mode }
  /** For people only. `failed` names what has failed, where that is not the reply. */
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: Phrase; failed?: 'compaction' | 'checks' }

export type Entry = EntryBody & {
  id: number
  turn: number
  createdAt: number
  /** Where the conversation branches: the ids of this entry and its alternatives, oldest first. */
  branches?: number[]
}

export const modeOf = (entries: readonly EntryBody[]): Mode =>
  entries.findLast((entry) => entry.type === 'mode')?.mode ?? 'code'

/** The whole list, if this entry sets it. */
export function todosIn(entry: EntryBody): Todo[] | undefined {
  if (entry.type === 'feedback') return entry.todos
  return entry.type === 'result' && entry.view?.kind === 'checklist' ? entry.view.todos : undefined
}

export function todosOf(entries: readonly EntryBody[]): Todo[] {
  const last = entries.findLast(todosIn)
  return (last && todosIn(last)) ?? []
}
