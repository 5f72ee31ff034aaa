// A sub-agent is the same loop in a conversation of its own, inside its parent's turn.
import pLimit from 'p-limit'
import { UserError } from '@shared/errors'
import type { TurnEvent } from '@shared/events'
import { inEnglish } from '@shared/i18n'
import { addUsage, NO_USAGE } from '@shared/usage'
import { withStepLimit } from '../agent/budget'
import { runLoop } from '../agent/loop'
import type { AgentKind, Delegated, Delegation } from '../api/agents'
import { ToolError } from '../api/tool'
import { openModel } from '../models'
import type { Model } from '../models/model'
import { narrowed } from '../policy/modes'
import { createConversation } from '../store/conversations'
import { closeOpenCalls } from './abandoned'
import { openLog, prepareAgent, type Role } from './agent'
import type { Crew } from './crew'
import { titleOf } from './history'

const MAX_DEPTH = 2

type Parent = Pick<Role, 'mode' | 'model' | 'emit'>

function kindNamed({ agents }: Crew, name?: string): AgentKind | undefined {
  const kind = agents.find((candidate) => candidate.name === name)
  if (kind || !name) return kind
  const advice = agents.length > 0 ? `Use one of ${agents.map((other) => other.name).join(', ')}, or leave` : 'Leave'
  throw new ToolError(`There is no agent named ${JSON.stringify(name)}`, { advice: `${advice} agent out.` })
}

/** A project's file names the model, so it must not send the code to a provider that the user has not chosen. */
async function modelFor(crew: Crew, parent: Model, name = parent.name): Promise<Model> {
  if (name === parent.name) return parent
  const { settings } = crew.grants()
  const [provider = ''] = name.split('/')
  if (!Object.hasOwn(settings.providers, provider) && !parent.name.startsWith(`${provider}/`))
    throw new ToolError(`This agent's model, ${name}, is not of a provider in the user's settings`, {
      advice: 'Tell the user.',
    })
  return openModel({ ...settings, model: name }, crew.storage.home).catch((error: unknown) => {
    throw error instanceof UserError ? new ToolError(`${error.message} Tell the user.`) : error
  })
}

async function runSubagent(
  crew: Crew,
  parent: Parent,
  depth: number,
  delegation: Delegation,
  callId: string,
): Promise<Delegated> {
  const { conversation, turn } = crew
  const { task } = delegation
  const kind = kindNamed(crew, delegation.agent)
  const model = await modelFor(crew, parent.model, kind?.model)
  const mode = narrowed(narrowed(parent.mode, kind?.mode), delegation.mode)
  const title = titleOf({ text: task })
  const name = kind ? `${kind.name}: ${title}` : title
  const project = { id: conversation.projectId, root: conversation.root }
  const conversationId = createConversation(crew.storage.db, project, name, { parentId: conversation.id })
  const emit = (event: TurnEvent): void => parent.emit({ type: 'subagent', callId, conversationId, name, event })

  emit({ type: 'turn_start', turn })
  const log = openLog(crew, conversationId, emit)
  const { entries, append } = log
  const delegate = depth < MAX_DEPTH ? delegatorFor(crew, { mode, model, emit }, depth) : undefined
  if (mode !== 'code') append({ type: 'mode', mode })
  const { loop } = await prepareAgent(crew, {
    ...log,
    mode,
    model,
    delegate,
    delegated: { name, prompt: kind?.prompt },
  })
  append({ type: 'user', text: task })
  const budget = withStepLimit(crew.budget, crew.grants().settings.subagents.maxSteps)
  const { reason, answer, notice } = await runLoop({ ...loop, budget, steer: () => false })
  closeOpenCalls(entries).forEach(append)
  if (notice) append(notice)

  const diffs = entries.flatMap((entry) =>
    entry.type === 'result' && entry.status === 'ok' && entry.view?.kind === 'diff' ? entry.view.files : [],
  )
  const editedFiles = [...new Set(diffs.map(({ path }) => path))]
  const usage = entries.flatMap((entry) => ('usage' in entry && entry.usage) || []).reduce(addUsage, NO_USAGE)
  emit({ type: 'turn_end', reason, answer, changedFiles: editedFiles, refusals: [], usage })
  return {
    conversationId,
    name,
    mode,
    reason,
    answer,
    editedFiles,
    cause: notice?.type === 'notice' ? inEnglish(notice.text) : undefined,
  }
}

/** Each agent has a queue of its own: in a shared one, parents that wait would keep their children from starting. */
export function delegatorFor(crew: Crew, parent: Parent, depth = 0): NonNullable<Role['delegate']> {
  const queued = pLimit(crew.grants().settings.subagents.parallel)
  return (delegation, callId) =>
    queued(() => (crew.signal.throwIfAborted(), runSubagent(crew, parent, depth + 1, delegation, callId)))
}
