// One call: it is judged by what it needs, put to a person if that is required, run, and judged again by what it would change.
import { isDeepStrictEqual } from 'node:util'
import type { ToolResult } from '@shared/conversation'
import { messageOf } from '@shared/errors'
import { inEnglish, phrase, type Phrase } from '@shared/i18n'
import type { Answer, Question } from '@shared/questions'
import type { Rule } from '@shared/trust'
import type { ChangeSet } from '../api/files'
import { Refused, ToolDenied, ToolError, type Need, type ToolContext, type ToolOutput } from '../api/tool'
import { parseExact } from '../base/exact-json'
import type { LanguageCaller } from '../language'
import { changesNothing, type Decision } from '../policy/decision'
import { addRules } from '../store/grants'
import { createFiles } from '../workspace/files'
import { createSearch } from '../workspace/search'
import { withSimilarPaths } from '../workspace/similar-paths'
import type { Stage } from '../workspace/stage'
import { textEditing } from '../workspace/text'
import { assertWritable } from '../workspace/write/plan'
import {
  decidePermission,
  NO_WORKAROUND,
  noteAsRemarks,
  noteOf,
  reasonsOf,
  refusalByUser,
  rulesOf,
  SKIPPED,
  subjectOf,
  type Refusal,
} from './approval'
import { createJudge, type Judge } from './judge'
import type { Agent, Turn } from './lifetimes'
import { assertPassesNoMask, assertWritesNoMask } from './masking'
import type { PreparedCall, RunnableCall } from './prepare'
import { failureOf, resultOf } from './results'
import { confine, type SandboxOffer } from './sandbox'

/** What the calls of one reply share. */
export interface ReplyState {
  agent: Agent
  stage: Stage
  /** Once the user has refused a call, the reply's later changes and commands are skipped. */
  refusedByUser: boolean
  /** The ids of the calls that ask to read a secret. If one runs, it has been allowed to, so its result is not masked. */
  secretReaders: Set<string>
}

/** A call that has run, and whose changes have yet to be committed. */
export interface Proposal {
  prepared: RunnableCall
  output: ToolOutput
  changes: ChangeSet
  /** A person has to agree to these first. */
  open: Decision[]
  judge: Judge
  startedAt: number
}

const repeatedFailure = (): ToolError =>
  new ToolError('This call has failed twice in the same way, and nothing has changed since, so it was not run again', {
    advice: 'Take a different approach: find the cause, change something first, or ask the user.',
  })

const hasNeed = ({ needs }: PreparedCall, ...kinds: Need['kind'][]): boolean =>
  needs.some(({ kind }) => kinds.includes(kind))
const runs = (call: PreparedCall): boolean => hasNeed(call, 'command', 'code', 'input', 'action')
export const delegates = (call: PreparedCall): boolean => hasNeed(call, 'agent')

export const isReadOnly = ({ needs }: PreparedCall): boolean =>
  needs.length > 0 && needs.every(({ kind }) => kind === 'read' || kind === 'lookup')
export const isChange = (call: PreparedCall): boolean =>
  hasNeed(call, 'write', 'removeFile', 'removeDir', 'document') && !runs(call)

export async function askPerson(state: ReplyState, question: Question): Promise<Answer> {
  const { turn, name } = state.agent
  const answer: Answer = (await turn.person?.ask({ ...question, from: name }, turn.signal)) ?? { allow: false }
  state.refusedByUser ||= !answer.allow && question.kind !== 'question'
  return answer
}

export function refuse(
  { agent }: ReplyState,
  prepared: PreparedCall,
  { text, reason, remarks }: Refusal,
  view?: ToolOutput['view'],
): ToolResult {
  agent.turn.refusals.push({ name: prepared.call.name, title: prepared.title, reason })
  return { ...resultOf(prepared, 'denied', { text, summary: reason, view }), remarks }
}

export const languageCallerOf = (
  { stage, agent: { turn } }: ReplyState,
  { paths, mayShow }: Judge,
): LanguageCaller => ({
  stage,
  signal: turn.signal,
  editors: turn.workspace.services.storage.editors,
  hasSecretName: paths.hasSecretName,
  visibilityOf(path) {
    if (!mayShow(path, turn.workspace.root)) return 'nothing'
    return paths.isInside(path) || paths.file('read', path).verdict === 'allow' ? 'text' : 'place'
  },
})

function saveRules({ workspace }: Turn, rules?: Rule[]): void {
  if (rules) addRules(workspace.services.storage.db, workspace.project.root, rules)
}

/** How a call's commands run. */
interface Running {
  /** What they change is journalled. */
  records: boolean
  /** The questions that a person has said yes to. */
  approved: Decision[]
}

function contextOf(
  state: ReplyState,
  prepared: RunnableCall,
  judge: Judge,
  running: Running,
): Omit<ToolContext, 'showStatus'> {
  const { settings, paths, mayShow } = judge
  const { agent, stage } = state
  const { turn, model, delegate, toolbox } = agent
  const { signal } = turn
  const approved = [...running.approved]
  async function offer({ need, reason, warning, rules }: SandboxOffer): Promise<'granted' | 'refused' | 'nobody'> {
    if (!turn.person) return 'nobody'
    const answer = await askPerson(state, {
      kind: 'approval',
      callId: prepared.call.id,
      title: prepared.title,
      subject: subjectOf(turn.workspace, [need]),
      reasons: [reason],
      rules,
      warning,
    })
    if (answer.allow && rules) saveRules(turn, answer.rules)
    return answer.allow ? 'granted' : 'refused'
  }
  async function ask(text: string, options: string[]): Promise<string | undefined> {
    const answer = await askPerson(state, { kind: 'question', text, options })
    return answer.allow ? answer.text : undefined
  }
  const granted = [...prepared.needs]
  async function require(need: Need): Promise<void> {
    if (granted.some((other) => isDeepStrictEqual(other, need))) return
    const decisions = await createJudge(agent, prepared.tool, state.stage.unsaved).needs([need])
    const { refusal, open } = decidePermission(decisions, turn)
    const refused = refusal ?? (await approve(state, { ...prepared, needs: [need] }, open))
    if (refused) throw new Refused(refused.text, refused.reason)
    if (decisions.some(({ readsSecret }) => readsSecret)) state.secretReaders.add(prepared.call.id)
    granted.push(need)
    approved.push(...open)
  }
  const commands = confine(running.records ? turn.recorder.record(agent.commands, settings) : agent.commands, {
    settings,
    rules: turn.workspace.grants().rules,
    paths,
    signal,
    login: () => turn.workspace.services.terminal.loginVariables(),
    isReadOnly: () => agent.mode !== 'code' && !approved.some(({ liftsMode }) => liftsMode),
    offer,
  })
  return {
    ...agent.knowledge,
    environment: toolbox.environment,
    settings,
    require,
    signal,
    ask: turn.person && ask,
    commands,
    model,
    openGroup: toolbox.open,
    language: agent.languages.for(languageCallerOf(state, judge)),
    delegate: delegate && ((delegation) => delegate(delegation, prepared.call.id)),
    search: createSearch({ stage, signal, mayShow }),
    files: createFiles(stage, signal),
    text: textEditing,
  }
}

async function approve(
  state: ReplyState,
  prepared: RunnableCall,
  open: Decision[],
  warning?: Phrase,
): Promise<Refusal | undefined> {
  if (open.length === 0) return undefined
  const { agent } = state
  const { turn } = agent
  const subject = subjectOf(turn.workspace, prepared.needs)
  const rules = rulesOf(open)
  const answer = await askPerson(state, {
    kind: 'approval',
    callId: prepared.call.id,
    title: prepared.title,
    subject,
    reasons: reasonsOf(open),
    rules,
    warning,
  })
  if (!answer.allow) return { ...refusalByUser('call', noteOf(answer.note)), remarks: noteAsRemarks(answer.note) }
  if (rules) saveRules(turn, answer.rules)
  // The answer may have been long in coming, and was given for those paths and under those settings.
  if (!isDeepStrictEqual(subject, subjectOf(turn.workspace, prepared.needs)))
    throw new ToolError('A path of this call leads elsewhere than when it was approved', { advice: 'Call it again.' })
  return decidePermission(await createJudge(agent, prepared.tool, state.stage.unsaved).needs(prepared.needs), turn)
    .refusal
}

async function runTool(
  state: ReplyState,
  prepared: RunnableCall,
  judge: Judge,
  open: Decision[],
  running: Running = { records: false, approved: [] },
): Promise<Proposal | ToolResult> {
  const { agent } = state
  const { turn } = agent
  const startedAt = Date.now()
  let result: ToolResult
  let hasStatus = false
  function showStatus(text: Phrase): void {
    hasStatus = true
    agent.transcript.emit({ type: 'status', text })
  }
  try {
    const output = await prepared.tool.run(prepared.args, { ...contextOf(state, prepared, judge, running), showStatus })
    const { changes = [] } = output
    if (changes.length > 0) {
      const decided = decidePermission([...open, ...judge.changes(changes, prepared.needs)], turn)
      if (decided.refusal) return refuse(state, prepared, decided.refusal)
      changes.forEach(assertWritable)
      await assertWritesNoMask(prepared, changes, state.stage)
      return { prepared, output, changes, open: decided.open, judge, startedAt }
    }
    result = resultOf(prepared, output.failed ? 'error' : 'ok', output)
  } catch (error) {
    turn.signal.throwIfAborted()
    if (error instanceof Refused) return refuse(state, prepared, error)
    if (error instanceof ToolDenied)
      return refuse(state, prepared, { text: `${error.message} ${NO_WORKAROUND}`, reason: error.message })
    result = failureOf(
      prepared,
      await withSimilarPaths({ stage: state.stage, signal: turn.signal, mayShow: judge.mayShow }, error),
    )
  } finally {
    if (hasStatus) agent.transcript.emit({ type: 'status' })
  }
  // There is no review to stand for the question, and even a failed edit can quote the file.
  const refused = await approve(
    state,
    prepared,
    open.filter(({ guardsContent }) => guardsContent),
  )
  if (refused) return refuse(state, prepared, refused)
  agent.guard.record(prepared, result, startedAt)
  if (result.status === 'ok' && runs(prepared)) agent.guard.reset()
  return result
}

async function refusalByHook({ turn }: Agent, { tool, args, needs, call }: RunnableCall): Promise<Refusal | undefined> {
  // A hook's own call has no id, and passes no hook.
  for (const { name, beforeCall } of call.id ? turn.additions.hooks : []) {
    try {
      // `structuredClone` refuses the exact numbers of an MCP call.
      const copy = tool.foreignSchema ? (parseExact(JSON.stringify(args)) as typeof args) : structuredClone(args)
      const answer = await beforeCall?.({ name: tool.name, args: copy, needs: structuredClone(needs) }, turn.signal)
      const reason = answer && phrase('extension.refuses', { name, reason: answer.refuse })
      if (reason) return { text: `${inEnglish(reason)} ${NO_WORKAROUND}`, reason }
    } catch (error) {
      turn.signal.throwIfAborted()
      // The hook may be a guard, and nobody knows what it would have answered.
      const reason = phrase('extension.guardFailed', { name, cause: messageOf(error).replace(/\.?\s*$/, '.') })
      return { text: `${inEnglish(reason)} ${NO_WORKAROUND}`, reason }
    }
  }
}

/** A failure of the call is a result, so this rejects only when the turn is stopped. */
export async function runCall(state: ReplyState, prepared: PreparedCall): Promise<Proposal | ToolResult> {
  const { agent } = state
  const { turn } = agent

  if (state.refusedByUser && (isChange(prepared) || runs(prepared) || delegates(prepared)))
    return refuse(state, prepared, SKIPPED)
  try {
    // A command that may write waits later, when its own watch begins.
    if (!isReadOnly(prepared) && !hasNeed(prepared, 'command', 'code')) await turn.recorder.settle()
    if (state.stage.pending.size === 0 && (await agent.guard.blocks(prepared))) throw repeatedFailure()
    if ('problem' in prepared) {
      const result = { ...failureOf(prepared, new ToolError(prepared.problem)), summary: phrase('summary.badCall') }
      agent.guard.record(prepared, result, Date.now())
      return result
    }
    if (runs(prepared) || hasNeed(prepared, 'host')) assertPassesNoMask(prepared)
    const judge = createJudge(agent, prepared.tool, state.stage.unsaved)
    const decisions = await judge.needs(prepared.needs)
    const { refusal, open } = decidePermission(decisions, turn)
    if (decisions.some(({ readsSecret }) => readsSecret)) state.secretReaders.add(prepared.call.id)
    const stopped = refusal ?? (await refusalByHook(agent, prepared))
    if (stopped) return refuse(state, prepared, stopped)
    // A call asks once, so a change carries its questions into its review.
    if (isChange(prepared)) return await runTool(state, prepared, judge, open)
    const records = hasNeed(prepared, 'command', 'code') && !changesNothing(decisions)
    const forecast = records ? await turn.recorder.prepare(prepared.needs, judge.settings) : undefined
    const decided = decidePermission([...open, ...(forecast?.decisions ?? [])], turn)
    const refused = decided.refusal ?? (await approve(state, prepared, decided.open, forecast?.warning))
    if (refused) return refuse(state, prepared, refused)
    for (const need of prepared.needs)
      if (need.kind === 'input') await turn.recorder.resume(agent.commands, need.id, need.input, judge.settings)
    return await runTool(state, prepared, judge, [], { records, approved: decided.open })
  } catch (error) {
    turn.signal.throwIfAborted()
    return failureOf(prepared, error)
  }
}
