// Connects an agent to its stored conversation and to the loop. A sub-agent is the same loop in a conversation of its
// own, inside its parent's turn.
import pLimit from 'p-limit'
import { todosOf, type EntryBody } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { TurnEvent } from '@shared/events'
import { inEnglish, phrase } from '@shared/i18n'
import { addUsage, NO_USAGE } from '@shared/usage'
import { listOf } from '@shared/workflow'
import { runLoop, type Loop } from '../agent/loop'
import { systemPrompt } from '../agent/prompt'
import type { AgentKind, Delegated, Delegation } from '../api/agents'
import { startOf } from '../api/limits'
import { ToolError, type Tool } from '../api/tool'
import type { CommandStep } from '../changes/checkpoint/compare'
import { withoutImpliedFolders } from '../changes/describe'
import { openModel } from '../models'
import type { Model } from '../models/model'
import { narrowed } from '../policy/modes'
import { createAgent, hasSmallContext, resetKnownFiles } from '../runtime/agent'
import { withStepLimit } from '../runtime/budget'
import type { Agent, Transcript, Turn, Workspace } from '../runtime/lifetimes'
import { createMasker } from '../runtime/masking'
import { findTool, prepareCall } from '../runtime/prepare'
import { runReply } from '../runtime/reply'
import { createConversation, findTurn, titleOf } from '../store/conversations'
import { appendEntry, readEntries } from '../store/entries'
import { endedCommandsText, endOf } from '../tools/command-result'
import { commandSession } from '../tools/command-session'
import { executeCommand } from '../tools/execute-command'
import { showPath } from '../workspace/paths'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import { lostCommandsReminder } from './lost-commands'
import { appendBackground } from './background'
import { closeOpenCalls } from './history'

const MAX_SUBAGENT_DEPTH = 2

export function openTranscript(
  workspace: Workspace,
  conversationId: string,
  turnId: number,
  emit: Transcript['emit'],
): Transcript {
  const { db } = workspace.services.storage
  const entries = readEntries(db, conversationId)
  const mask = createMasker(workspace.project.root, workspace)
  function append(body: EntryBody): void {
    const entry = appendEntry(db, conversationId, turnId, mask(body))
    entries.push(entry)
    emit({ type: 'entry', entry })
  }
  return { entries, append, emit }
}

export function changedFilesOf({ services, root }: Workspace, turns: number[], { buildOutput = true } = {}): string[] {
  const { db } = services.storage
  const steps: CommandStep[] = turns
    .filter((id) => findTurn(db, id)?.root === root)
    .flatMap((id) => changesOfTurn(db, id))
  const changes = withoutImpliedFolders(steps.filter((step) => buildOutput || !step.isBuildOutput))
  return [...new Set(changes.map(({ path }) => showPath(root, path)))]
}

interface LoopOptions extends Pick<Loop, 'steer' | 'verify'>, Partial<Pick<Loop, 'budget'>> {
  /** The prompt of a sub-agent's kind. */
  prompt?: string
}

export function loopFor(
  agent: Agent,
  model: Model,
  { steer, verify, budget = agent.turn.budget, prompt }: LoopOptions,
): Loop {
  const { turn, transcript, toolbox, commands, name } = agent
  const { workspace, conversation } = turn
  const { settings } = toolbox.environment
  const promptFacts = {
    ...toolbox.environment,
    root: workspace.root,
    draftOf: workspace.draft?.projectRoot,
    startedAt: conversation.createdAt,
    delegated: name === undefined ? undefined : { name, prompt },
    guidance: turn.additions.guidance,
  }
  const systemPrompts = new WeakMap<Tool[], string>()
  return {
    model,
    entries: transcript.entries,
    append: transcript.append,
    emit: transcript.emit,
    signal: turn.signal,
    budget,
    steer,
    verify,
    effort: settings.reasoningEffort,
    retrySeconds: settings.retrySeconds,
    preamble() {
      const { tools, specs } = toolbox.offer()
      const system = systemPrompts.get(tools) ?? systemPrompt(tools, { ...promptFacts, brief: hasSmallContext(model) })
      systemPrompts.set(tools, system)
      return { system, tools: specs }
    },
    run: (calls, lastIsCutOff) => runReply(agent, calls, lastIsCutOff),
    isTool: (name) => findTool(toolbox.offer().tools, name) !== undefined,
    isPolling(call) {
      const running = commands.running()
      if (running.length === 0) return false
      const prepared = prepareCall([commandSession, executeCommand], call)
      if (!('tool' in prepared)) return false
      const { id, command } = prepared.args
      return running.some((one) => one.id === id) || (typeof command === 'string' && /\bsleep\b/i.test(command))
    },
    inform() {
      // Sub-agents share the conversation's commands, and only the conversation's own agent lasts as long as they do.
      if (name !== undefined) return
      const lost = lostCommandsReminder(transcript.entries, workspace.services.terminal.sessions())
      if (lost) transcript.append(lost)
      const ended = commands.takeEnded()
      if (ended.length === 0) return
      const fullOutputs = ended.flatMap(({ fullOutput }) => fullOutput?.path ?? [])
      for (const path of fullOutputs) agent.fullOutputs.add(path)
      const title = phrase('reminder.commandEnded', { commands: ended.map(({ command }) => command).join(', ') })
      const ends = ended.map((report) => ({ id: report.id, end: endOf(report) }))
      transcript.append({ type: 'reminder', title, text: endedCommandsText(ended), fullOutputs, ended: ends })
    },
    onContext: (context) => resetKnownFiles(agent, context),
    settle: turn.recorder.settle,
    facts() {
      const changed = changedFilesOf(
        workspace,
        changedTurnsOf(workspace.services.storage.db, conversation.id).toReversed(),
        { buildOutput: false },
      )
      const todos = todosOf(transcript.entries)
      const running = commands.running().map(({ id, command }) => `${id} (${startOf(command, 60)})`)
      return [
        ...(running.length > 0 ? [`Commands that still run: ${running.join(', ')}`] : []),
        ...(todos.length > 0 ? [`Your TODO list:\n${listOf(todos)}`] : []),
        ...(changed.length > 0 ? [`Files changed in this conversation: ${changed.join(', ')}`] : []),
      ]
    },
  }
}

type Parent = Pick<Agent, 'mode' | 'transcript'> & { model: Model; kinds?: AgentKind[] }

function kindNamed({ agentKinds }: Turn, name?: string): AgentKind | undefined {
  const kind = agentKinds.find((candidate) => candidate.name === name)
  if (kind || !name) return kind
  const advice =
    agentKinds.length > 0 ? `Use one of ${agentKinds.map((other) => other.name).join(', ')}, or leave` : 'Leave'
  throw new ToolError(`There is no agent named ${JSON.stringify(name)}`, { advice: `${advice} agent out.` })
}

/** A project's file may name the model, so it must not send the code to a provider that the user has not chosen. */
async function subagentModel({ workspace }: Turn, parent: Model, name = parent.name): Promise<Model> {
  if (name === parent.name) return parent
  const { settings } = workspace.grants()
  const [provider = ''] = name.split('/')
  if (!Object.hasOwn(settings.providers, provider) && !parent.name.startsWith(`${provider}/`))
    throw new ToolError(`This agent's model, ${name}, is not of a provider in the user's settings`, {
      advice: 'Tell the user.',
    })
  return openModel({ ...settings, model: name }, workspace.services.storage.home).catch((error: unknown) => {
    throw error instanceof UserError ? new ToolError(`${error.message} Tell the user.`) : error
  })
}

async function runSubagent(
  turn: Turn,
  parent: Parent,
  depth: number,
  delegation: Delegation,
  callId: string,
): Promise<Delegated> {
  const { workspace, conversation } = turn
  const { task } = delegation
  const kind = kindNamed(turn, delegation.agent)
  const model = await subagentModel(turn, parent.model, kind?.model)
  const mode = narrowed(narrowed(parent.mode, kind?.mode), delegation.mode)
  const title = titleOf({ text: task })
  const name = kind ? `${kind.name}: ${title}` : title
  const conversationId = createConversation(workspace.services.storage.db, workspace.project, name, {
    parentId: conversation.id,
  })
  const emit = (event: TurnEvent): void =>
    parent.transcript.emit({ type: 'subagent', callId, conversationId, name, event })

  emit({ type: 'turn_start', turn: turn.id })
  const transcript = openTranscript(workspace, conversationId, turn.id, emit)
  const { entries, append } = transcript
  if (mode !== 'code') append({ type: 'mode', mode })
  await appendBackground(workspace, conversation, transcript, model)
  append({ type: 'user', text: task })
  const kinds = [...(parent.kinds ?? []), ...(kind ? [kind] : [])]
  const delegate =
    depth < MAX_SUBAGENT_DEPTH ? delegatorFor(turn, { mode, model, transcript, kinds }, depth) : undefined
  const agent = createAgent(turn, { name, mode, model, transcript, delegate, kinds })
  const budget = withStepLimit(turn.budget, workspace.grants().settings.subagents.maxSteps)
  const { reason, answer, notice } = await runLoop(
    loopFor(agent, model, { steer: () => false, budget, prompt: kind?.prompt }),
  )
  closeOpenCalls(entries).forEach(append)
  if (notice) append(notice)

  const editedFiles = [...agent.changedFiles]
  const usage = entries.flatMap((entry) => ('usage' in entry && entry.usage) || []).reduce(addUsage, NO_USAGE)
  emit({ type: 'turn_end', reason, answer, changedFiles: editedFiles, refusals: [], usage, checks: [] })
  const cause = notice?.type === 'notice' ? inEnglish(notice.text) : undefined
  return { conversationId, name, mode, reason, answer, editedFiles, cause }
}

/** Each agent has a queue of its own: in a shared one, parents that wait would keep their children from starting. */
export function delegatorFor(turn: Turn, parent: Parent, depth = 0): Agent['delegate'] {
  const limit = pLimit(turn.workspace.grants().settings.subagents.parallel)
  return (delegation, callId) =>
    limit(() => {
      turn.signal.throwIfAborted()
      return runSubagent(turn, parent, depth + 1, delegation, callId)
    })
}
