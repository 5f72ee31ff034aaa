// Opens a workspace, begins a turn in it, and gives an agent its tools.
import pLimit from 'p-limit'
import { todosOf, type Conversation, type EntryBody, type ToolResult } from '@shared/conversation'
import { phrase, type Phrase } from '@shared/i18n'
import type { Ask } from '@shared/questions'
import type { Settings } from '@shared/settings'
import type { AgentKind } from '../api/agents'
import type { Commands } from '../api/commands'
import { reasonOf, type Tool } from '../api/tool'
import type { OpenDraft } from '../changes/draft'
import { loadAgentKinds } from '../customization/agent-kinds'
import { toolsLeftTo } from '../customization/agent-tools'
import { firstOfEachName, itemsIn } from '../customization/authored'
import { createInstructions, type Instructions } from '../customization/instructions'
import { loadSkills } from '../customization/skills'
import { memoryFor } from '../memory/model-access'
import { keyVariables } from '../models'
import { imageModelFor } from '../models/images'
import { networkFor } from '../models/network'
import type { FlagSettings } from '../settings/load'
import { findConversation } from '../store/conversations'
import { shellName } from '../terminal'
import { programsFor } from '../terminal/programs'
import { acceptingEdits, followGrants, isTrusted } from '../workspace/grants'
import { createPathJudge, type Grants, type PathJudge } from '../workspace/path-permissions'
import { changedSince } from '../workspace/search'
import { learn } from '../workspace/seen'
import type { Stage } from '../workspace/stage'
import { createBudget } from './budget'
import { commandsInDraft, createFenceCheck } from './fence'
import { createGuard } from './guard'
import type { Agent, Services, Transcript, Turn, Workspace } from './lifetimes'
import { outputFolder } from '../store/conversation-files'
import { ownTools } from './own-tools'
import { createRecorder } from './recorder'
import { createToolbox } from './toolbox'

/** Below this many tokens of context, the prompt is shorter and the tools are fewer. */
const SMALL_CONTEXT = 16_000

export const hasSmallContext = (model: Agent['model']): boolean => model.contextWindow < SMALL_CONTEXT

export const serverProjectOf = (
  { storage, terminal }: Services,
  root: string,
  settings: Settings,
  draft?: OpenDraft,
): ReturnType<Workspace['serverProject']> => ({
  root,
  home: storage.home,
  settings,
  ownGroups: ownTools.flatMap(({ group }) => group?.name ?? []),
  outputFolder: outputFolder(storage.home),
  isTrusted: () => isTrusted(storage, draft?.projectRoot ?? root),
  async childEnvironment() {
    await draft?.ready
    return terminal.childEnvironment({ shell: settings.shell, hiddenVariables: keyVariables(settings), draft })
  },
})

/** The project's own folder, under these command-line settings. Throws a `UserError` if the settings cannot be read. */
export function openWorkspace(services: Services, project: Workspace['project'], flags?: FlagSettings): Workspace {
  const { root } = project
  const grants = followGrants(services.storage, project.root, flags)
  return {
    services,
    project,
    root,
    grants,
    serverProject: () => serverProjectOf(services, root, grants().settings),
  }
}

/** The same project, with the work done in a draft. */
export function workspaceInDraft({ services, project, grants }: Workspace, draft: OpenDraft): Workspace {
  const { root } = draft
  return {
    services,
    project,
    root,
    draft,
    grants,
    serverProject: () => serverProjectOf(services, root, grants().settings, draft),
  }
}

/** The folder whose sources a verdict is about. A draft holds the whole repository, and all of it may come back. */
export const checkedFolderOf = ({ root, draft }: Workspace): string => draft?.top ?? root

/** The workspace's grants, and the edits that the user has accepted for the rest of the conversation. */
export function grantsOf({ workspace, conversation }: Turn): Grants {
  const grants = workspace.grants()
  const acceptsEdits = findConversation(workspace.services.storage.db, conversation.id)?.acceptsEdits === true
  return acceptsEdits ? acceptingEdits(grants) : grants
}

/** Calls and sub-agents that run side by side ask one at a time. */
function oneAtATime(ask: Ask): Ask {
  const limit = pLimit(1)
  return (question, signal) =>
    limit(() => {
      signal.throwIfAborted()
      return ask(question, signal)
    })
}

export interface TurnOptions extends Pick<Turn, 'id' | 'signal' | 'person' | 'yes'> {
  conversation: Conversation
  /** Where warnings and the turn's status go. */
  transcript: Transcript
  maxSteps?: number
  modelName?: string
}

/** Loads what the user has added to the agent, which may be slow. Gives the warnings about what could not be loaded too. */
export async function createTurn(workspace: Workspace, options: TurnOptions) {
  const { services } = workspace
  const { id, conversation, transcript, signal, person, maxSteps, modelName = '' } = options
  const { settings } = workspace.grants()
  const place = { root: workspace.project.root, home: services.storage.home, settings }
  const [skills, kinds, additions] = await Promise.all([
    loadSkills(place),
    loadAgentKinds(place),
    services.extensions.load(workspace.project.root),
  ])
  const warn = (text: Phrase): void => transcript.append({ type: 'notice', level: 'warning', text })
  const unfencedFolder = createFenceCheck(workspace, conversation.id, warn)
  const turn: Turn = {
    workspace,
    id,
    conversation,
    signal,
    person: person && { ask: oneAtATime(person.ask), review: person.review },
    yes: options.yes,
    budget: createBudget({ maxSteps, maxCost: settings.maxCost }, (model = modelName) =>
      warn(phrase('turn.unpriced', { model })),
    ),
    recorder: createRecorder({
      checkpoints: services.checkpoints,
      folder: workspace,
      unfencedFolder,
      turn: id,
      signal,
      onStatus: (text) => transcript.emit({ type: 'status', text }),
      onWarning: warn,
    }),
    unfencedFolder,
    refusals: [],
    skills: firstOfEachName(itemsIn(skills)).filter(({ isManual }) => !isManual),
    agentKinds: firstOfEachName(itemsIn(kinds)),
    additions,
  }
  const warnings = [
    ...[...skills, ...kinds].flatMap(({ warning }) => warning ?? []),
    ...additions.warnings,
    // A warning about the settings would stand in the window for as long as the user keeps the hooks for Claude Code.
    ...(settings.claudeRules?.hooks ?? []).map(({ file, events }) =>
      phrase('sources.hooks', { file, events: events.join(', ') }),
    ),
  ]
  return { turn, warnings }
}

/** Judges the paths that the runtime itself shows to the model, outside any tool's call. */
export const pathJudgeOf = ({ root, draft, grants, services }: Workspace): PathJudge =>
  createPathJudge('', { ...grants(), root, draft, home: services.storage.home, fullOutputs: new Set() })

/** The project's instruction files that `transcript` does not hold as they are now. */
export function instructionsFor(workspace: Workspace, { entries }: Transcript): Instructions {
  const { root, services, grants } = workspace
  const place = () => ({ home: services.storage.home, settings: grants().settings, paths: pathJudgeOf(workspace) })
  return createInstructions(root, place, entries)
}

/** An empty stage, on which one reply's changes will wait to be committed. */
export const stageFor = ({ turn: { workspace }, known, toolbox }: Agent): Stage => ({
  root: workspace.root,
  draft: workspace.draft,
  blobs: workspace.services.storage.blobs,
  encoding: toolbox.environment.settings.encoding,
  pending: new Map(),
  known: new Map(known),
})

export function commandsOf(turn: Turn): Commands {
  const { workspace, conversation, signal } = turn
  const { settings } = workspace.grants()
  const commands = workspace.services.terminal.commandsFor({
    conversationId: conversation.id,
    root: workspace.root,
    draft: workspace.draft,
    signal,
    shell: settings.shell,
    hiddenVariables: keyVariables(settings),
  })
  return commandsInDraft(commands, turn)
}

export interface AgentOptions extends Pick<Agent, 'name' | 'mode' | 'model' | 'transcript' | 'delegate'> {
  /** The only tools to offer, with no MCP servers. By default it gets all that the turn has. */
  tools?: Tool[]
  /** For a sub-agent: its kind and those above it, each of which may take tools away. */
  kinds?: AgentKind[]
}

export function createAgent(
  turn: Turn,
  { name, mode, model, transcript, delegate, tools, kinds = [] }: AgentOptions,
): Agent {
  const { workspace, conversation, signal, skills } = turn
  const { storage, mcp, languages, searcher, resources, app } = workspace.services
  const { settings, givenServers } = grantsOf(turn)
  const project = workspace.serverProject()
  const agent: Agent = {
    turn,
    name,
    mode,
    model,
    transcript,
    instructions: instructionsFor(workspace, transcript),
    delegate,
    toolbox: createToolbox({
      tools: tools ?? turn.additions.tools,
      narrow: (offered) => toolsLeftTo(kinds, offered),
      sources: tools ? [] : mcp.sourcesOf(project, givenServers),
      isBrief: () => hasSmallContext(model),
      signal,
      facts: {
        platform: process.platform,
        shell: shellName(settings.shell),
        hasPerson: turn.person !== undefined,
        skills,
        mode,
        model: model.name,
        vision: model.vision,
        hasApp: app !== undefined,
        settings,
        agents: delegate && turn.agentKinds,
      },
    }),
    commands: commandsOf(turn),
    languages: languages.of(project),
    knowledge: {
      memory: memoryFor(storage, conversation),
      history: searcher.historyFor(conversation),
      skills,
      network: networkFor(settings),
      imageModel: imageModelFor(settings, storage.home, turn.budget),
      programs: programsFor(storage.home, project.childEnvironment, signal),
      keep: resources.for(conversation.id),
      app,
      todos: () => todosOf(transcript.entries),
    },
    guard: createGuard((time) => changedSince({ stage: stageFor(agent), signal, mayShow: () => true }, time)),
    known: new Map(),
    fullOutputs: new Set(),
    changedFiles: new Set(),
  }
  return agent
}

/** Notes what a result has shown to the model. */
export function rememberResult(agent: Agent, { seen, fullOutput, loadedGroup }: ToolResult): void {
  if (loadedGroup) agent.toolbox.load(loadedGroup)
  learn(agent.known, seen)
  if (fullOutput !== undefined) agent.fullOutputs.add(fullOutput)
}

/** From now on the model knows of files only what these entries show, as after a compaction. */
export function resetKnownFiles(agent: Agent, context: readonly EntryBody[]): void {
  agent.known.clear()
  for (const entry of context) {
    if (entry.type === 'result') rememberResult(agent, entry)
    if (entry.type === 'reminder') for (const path of entry.fullOutputs ?? []) agent.fullOutputs.add(path)
  }
}

/** Offers again the groups of tools that earlier turns of the conversation have loaded. */
export async function reloadToolGroups({ toolbox, transcript, turn }: Agent): Promise<void> {
  const groups = transcript.entries.flatMap((entry) => (entry.type === 'result' && entry.loadedGroup) || [])
  // A server's time to start must not be spent on the draft. A draft that cannot be made ends the turn by its signal.
  if (groups.length > 0) await Promise.allSettled([turn.workspace.draft?.ready])
  for (const group of new Set(groups)) {
    toolbox.load(group)
    await toolbox.open(group).catch((error: unknown) => {
      const text = phrase('turn.groupLost', { group, cause: reasonOf(error) })
      if (!turn.signal.aborted) transcript.append({ type: 'notice', level: 'warning', text })
    })
  }
}
