// The tools of one turn, and what its calls share.
import { dirname } from 'node:path'
import type { EntryBody, ToolCall, ToolResult } from '@shared/conversation'
import { messageOf } from '@shared/errors'
import type { TurnEnd } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'
import type { Rule } from '@shared/trust'
import type { Delegated, Delegation } from '../api/agents'
import type { Commands } from '../api/commands'
import type { HookOutput, Hooks, Refusing } from '../api/extension'
import { reasonOf, type Environment, type Knowledge, type ToolContext } from '../api/tool'
import type { ProjectLanguages } from '../language'
import { lstatIfPresent, realPath } from '../workspace/paths'
import { changedSince } from '../workspace/search'
import { learn, type Known } from '../workspace/seen'
import type { Stage } from '../workspace/stage'
import type { Storage } from '../workspace/storage'
import type { Attendance } from './consent'
import { createGuard, type Guard } from './guard'
import { runHooks } from './hooks'
import { createInstructions } from '../customization/instructions'
import { createJudge, type Judge, type Judged } from './judge'
import type { Grants } from '../workspace/path-permissions'
import { prepareCall, unrunnable, type PreparedCall } from './prepare'
import type { Recorder } from './recorder'
import { runReply } from './reply'
import { createToolbox, type Offer, type ToolboxOptions } from './toolbox'

/** An extension's hooks. Each ends in a bounded time, and fails with a `ToolError` that names the extension. */
export interface BoundHooks {
  name: string
  beforeCall?: (call: Parameters<Required<Hooks>['beforeCall']>[0], signal: AbortSignal) => Promise<Refusing>
  afterCommit?: (commit: { paths: string[] }, context: ToolContext) => Promise<HookOutput>
  turnEnd?: (end: Parameters<Required<Hooks>['turnEnd']>[0], context: ToolContext) => Promise<HookOutput>
}

export interface RuntimeOptions extends Attendance, ToolboxOptions {
  knowledge: Knowledge
  hooks: BoundHooks[]
  root: string
  /** What is allowed right now. */
  grants(): Grants
  saveRules(rules: Rule[]): void
  storage: Storage
  commands: Commands
  languages: ProjectLanguages
  recorder: Recorder
  model: { vision: boolean }
  delegate?: (delegation: Delegation, callId: string) => Promise<Delegated>
  /** Added to by every agent of the turn. */
  refusals: TurnEnd['refusals']
  turn: number
  /** How this conversation is named to one that waits for its locks. */
  holder: string
  /** The conversation before this turn. */
  entries: readonly EntryBody[]
  signal: AbortSignal
  onCallStart(call: ToolCall, title: Phrase): void
  append(entry: EntryBody): void
}

/** What the parts of the runtime share during a turn. */
export interface Turn extends RuntimeOptions {
  judgeFor(tool: Judged): Judge
  environment: Environment
  guard: Guard
  openGroup: (name: string) => Promise<string[]>
}

export interface Runtime {
  environment: Environment
  offer(): Offer
  /** Loads the conversation's groups again, and adds the project's instructions, if the conversation lacks them as they are now. */
  begin(): Promise<void>
  /** The model knows of files only what these entries show. */
  recall(context: readonly EntryBody[]): void
  /** Runs the hooks for the end of a turn. */
  end(facts: Pick<TurnEnd, 'reason' | 'answer' | 'changedFiles'>): Promise<void>
  /** The user has spoken, so a call that kept failing may be tried again. */
  heardFromUser(): void
  /** Appends a result for each call, in order. After an abort, those that did not finish have none. */
  run(calls: ToolCall[], lastIsCutOff: boolean): Promise<void>
}

const CUT_OFF =
  'Your reply reached the output limit inside this call, so it was not run. Write less at once: make several smaller edits.'

export function createRuntime(options: RuntimeOptions): Runtime {
  const { root, storage, commands, entries, signal } = options
  const { settings } = options.grants()
  const known: Known = new Map()
  const fullOutputs = new Set<string>()
  const { environment, ...toolbox } = createToolbox(options, settings)
  function remember({ seen, fullOutput, loadedGroup }: ToolResult): void {
    if (loadedGroup) toolbox.load(loadedGroup)
    learn(known, seen)
    if (fullOutput !== undefined) fullOutputs.add(fullOutput)
  }

  const judgeFor = (tool: Judged): Judge =>
    createJudge(
      tool,
      { ...options.grants(), root, home: storage.home, fullOutputs, mode: environment.mode },
      commands,
      signal,
    )
  const { encoding } = settings
  const newStage = (): Stage => ({ root, blobs: storage.blobs, encoding, pending: new Map(), known: new Map(known) })
  const guard = createGuard((time) => changedSince({ stage: newStage(), signal, mayShow: () => true }, time))
  const turn: Turn = { ...options, judgeFor, environment, guard, openGroup: toolbox.open }
  const instructions = createInstructions({
    root,
    encoding,
    entries,
    isSecret: (path) => judgeFor({ name: '', uses: [] }).paths.isSecret(path),
  })
  async function instruct(folders: string[]): Promise<void> {
    for (const entry of await instructions.forFolders(folders)) options.append(entry)
  }

  return {
    environment,
    offer: toolbox.offer,
    recall(context) {
      known.clear()
      for (const entry of context) if (entry.type === 'result') remember(entry)
    },
    async end(facts) {
      const state = { turn, stage: newStage(), refusedByUser: false, questions: Promise.resolve() }
      await runHooks(state, 'turnEnd', facts).catch((error: unknown) => signal.aborted || Promise.reject(error))
    },
    heardFromUser: () => guard.reset(),
    async begin() {
      for (const group of new Set(entries.flatMap((entry) => (entry.type === 'result' && entry.loadedGroup) || []))) {
        toolbox.load(group)
        await toolbox.open(group).catch((error: unknown) => {
          const text = phrase('turn.groupLost', { group, cause: reasonOf(error) })
          if (!signal.aborted) options.append({ type: 'notice', level: 'warning', text })
        })
      }
      await instruct([root])
    },
    async run(calls, lastIsCutOff) {
      const prepared: PreparedCall[] = []
      for (const call of calls) {
        prepared.push(
          lastIsCutOff && call === calls.at(-1)
            ? unrunnable(call, CUT_OFF)
            : await toolbox
                .candidatesFor(call.name)
                .then((tools) => prepareCall(tools, call))
                .catch((error: unknown) => unrunnable(call, messageOf(error))),
        )
      }
      // The model wrote the whole reply before it saw any of these results, so only now does it know what they show.
      const results = await runReply(turn, newStage(), prepared)
      results.forEach(remember)
      await options.recorder.settle()
      if (signal.aborted) return
      const succeeded = new Set(results.filter(({ status }) => status === 'ok').map(({ callId }) => callId))
      const needs = prepared.flatMap(({ call, needs }) => (succeeded.has(call.id) ? needs : []))
      const paths = needs.flatMap((need) => ('path' in need ? realPath(root, need.path, need) : []))
      await instruct(paths.filter((path) => lstatIfPresent(path)?.isFile()).map(dirname))
    },
  }
}
