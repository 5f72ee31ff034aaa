// One call: guard, judge, ask, run, and judge again by what it would change.
import { isDeepStrictEqual } from 'node:util'
import type { ToolResult } from '@shared/conversation'
import { messageOf } from '@shared/errors'
import { phrase, inEnglish, type Phrase } from '@shared/i18n'
import type { Answer, Question } from '@shared/questions'
import type { ChangeSet } from '../api/files'
import { ToolDenied, ToolError, type Need, type ToolContext, type ToolOutput } from '../api/tool'
import type { LanguageCaller } from '../language'
import { changesNothing, type Decision } from '../policy/decision'
import { createFiles } from '../workspace/files'
import { createSearch } from '../workspace/search'
import type { Stage } from '../workspace/stage'
import { textEditing } from '../workspace/text'
import { assertWritable } from '../workspace/write/plan'
import {
  NO_WORKAROUND,
  noteOf,
  reasonsOf,
  refusalByUser,
  Refused,
  rulesOf,
  skipped,
  subjectOf,
  weigh,
  type Refusal,
} from './consent'
import type { Judge } from './judge'
import { assertPassesNoMask, assertWritesNoMask } from './masking'
import type { PreparedCall, RunnableCall } from './prepare'
import { failureOf, resultOf } from './result'
import type { Turn } from './runtime'
import { confine } from './sandbox'

export interface ReplyState {
  turn: Turn
  stage: Stage
  refusedByUser: boolean
  /** Settles when the latest question is answered. Calls that run side by side ask one at a time. */
  questions: Promise<unknown>
}

/** A call that has run, and whose changes have yet to land. */
export interface Proposal {
  prepared: RunnableCall
  output: ToolOutput
  changes: ChangeSet
  /** What a person has to agree to first. */
  open: Decision[]
  judge: Judge
  startedAt: number
}

const REPEATED =
  'This call has failed twice in the same way, and nothing has changed since, so it was not run again. ' +
  'Take a different approach: find the cause, change something first, or ask the user.'

const hasNeed = ({ needs }: PreparedCall, ...kinds: Need['kind'][]): boolean =>
  needs.some(({ kind }) => kinds.includes(kind))
const runs = (call: PreparedCall): boolean => hasNeed(call, 'command', 'code', 'input', 'action')
export const delegates = (call: PreparedCall): boolean => hasNeed(call, 'agent')

export const isReadOnly = ({ needs }: PreparedCall): boolean =>
  needs.length > 0 && needs.every(({ kind }) => kind === 'read' || kind === 'lookup')
export const isChange = (call: PreparedCall): boolean =>
  hasNeed(call, 'write', 'removeFile', 'removeDir', 'document') && !runs(call)

export function askPerson(state: ReplyState, question: Question): Promise<Answer> {
  const { ask, signal } = state.turn
  const answered = state.questions.then(async (): Promise<Answer> => {
    signal.throwIfAborted()
    const answer: Answer = (await ask?.(question, signal)) ?? { allow: false }
    state.refusedByUser ||= !answer.allow && question.kind !== 'question'
    return answer
  })
  state.questions = answered.catch(() => undefined)
  return answered
}

export function refuse(
  { turn }: ReplyState,
  prepared: PreparedCall,
  { text, reason }: Refusal,
  view?: ToolOutput['view'],
): ToolResult {
  turn.refusals.push({ name: prepared.call.name, title: prepared.title, reason })
  return resultOf(prepared, 'denied', { text, summary: reason, view })
}

export const askerOf = ({ stage, turn }: ReplyState, { paths, mayShow }: Judge): LanguageCaller => ({
  stage,
  signal: turn.signal,
  visibilityOf(path) {
    if (!mayShow(path, turn.root)) return 'nothing'
    return paths.isInside(path) || paths.file('read', path).verdict === 'allow' ? 'text' : 'place'
  },
})

function contextOf(state: ReplyState, prepared: RunnableCall, judge: Judge, records: boolean): ToolContext {
  const { settings, paths, mayShow } = judge
  const { turn, stage } = state
  const { signal, model, delegate } = turn
  async function offer(need: Need, reason: Phrase): Promise<'granted' | 'refused' | 'nobody'> {
    if (!turn.ask) return 'nobody'
    const subject = subjectOf(turn.root, [need])
    const answer = await askPerson(state, {
      kind: 'approval',
      title: prepared.title,
      subject,
      reasons: [reason],
      warning: phrase('sandbox.offer'),
    })
    return answer.allow ? 'granted' : 'refused'
  }
  async function ask(text: string, options: string[]): Promise<string | undefined> {
    const answer = await askPerson(state, { kind: 'question', text, options })
    return answer.allow ? answer.text : undefined
  }
  const settled = [...prepared.needs]
  async function require(need: Need): Promise<void> {
    if (settled.some((other) => isDeepStrictEqual(other, need))) return
    const { refusal, open } = weigh(await turn.judgeFor(prepared.tool).needs([need]), turn)
    const refused = refusal ?? (await approve(state, { ...prepared, needs: [need] }, open))
    if (refused) throw new Refused(refused.text, refused.reason)
    settled.push(need)
  }
  const commands = confine(records ? turn.recorder.record(turn.commands, settings) : turn.commands, {
    settings,
    paths,
    signal,
    offer,
  })
  return {
    ...turn.knowledge,
    environment: turn.environment,
    settings,
    require,
    signal,
    ask: turn.ask && ask,
    commands,
    model,
    openGroup: turn.openGroup,
    language: turn.languages.for(askerOf(state, judge)),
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
  const { turn } = state
  const subject = subjectOf(turn.root, prepared.needs)
  const rules = rulesOf(open)
  const answer = await askPerson(state, {
    kind: 'approval',
    title: prepared.title,
    subject,
    reasons: reasonsOf(open),
    rules,
    warning,
  })
  if (!answer.allow) return refusalByUser('call', noteOf(answer.note))
  if (rules && answer.rules) turn.saveRules(answer.rules)
  // The answer may have been long in coming, and was given for those paths and under those settings.
  if (!isDeepStrictEqual(subject, subjectOf(turn.root, prepared.needs)))
    throw new ToolError('A path of this call leads elsewhere than when it was approved', { advice: 'Call it again.' })
  return weigh(await turn.judgeFor(prepared.tool).needs(prepared.needs), turn).refusal
}

async function runTool(
  state: ReplyState,
  prepared: RunnableCall,
  judge: Judge,
  open: Decision[],
  records = false,
): Promise<Proposal | ToolResult> {
  const { turn } = state
  const startedAt = Date.now()
  let result: ToolResult
  try {
    const output = await prepared.tool.run(prepared.args, contextOf(state, prepared, judge, records))
    const { changes = [] } = output
    if (changes.length > 0) {
      const weighed = weigh([...open, ...judge.changes(changes, prepared.needs)], turn)
      if (weighed.refusal) return refuse(state, prepared, weighed.refusal)
      changes.forEach(assertWritable)
      await assertWritesNoMask(prepared, changes, state.stage)
      return { prepared, output, changes, open: weighed.open, judge, startedAt }
    }
    result = resultOf(prepared, output.failed ? 'error' : 'ok', output)
  } catch (error) {
    turn.signal.throwIfAborted()
    if (error instanceof Refused) return refuse(state, prepared, error)
    if (error instanceof ToolDenied)
      return refuse(state, prepared, { text: `${error.message} ${NO_WORKAROUND}`, reason: error.message })
    result = failureOf(prepared, error)
  }
  // There is no review to stand for the question, and even a failed edit can quote the file.
  const refused = await approve(
    state,
    prepared,
    open.filter(({ guardsContent }) => guardsContent),
  )
  if (refused) return refuse(state, prepared, refused)
  turn.guard.record(prepared, result, startedAt)
  if (result.status === 'ok' && runs(prepared)) turn.guard.reset()
  return result
}

async function refusalByHook(turn: Turn, { tool, args, needs, call }: RunnableCall): Promise<Refusal | undefined> {
  // A hook's own call has no id, and passes no hook.
  for (const { name, beforeCall } of call.id ? turn.hooks : []) {
    try {
      const answer = await beforeCall?.(structuredClone({ name: tool.name, args, needs }), turn.signal)
      const reason = answer && phrase('extension.refuses', { name, reason: answer.refuse })
      if (reason) return { text: `${inEnglish(reason)} ${NO_WORKAROUND}`, reason }
    } catch (error) {
      turn.signal.throwIfAborted()
      turn.append({ type: 'notice', level: 'warning', text: messageOf(error) })
    }
  }
}

/** Rejects only when the turn is stopped. */
export async function runCall(state: ReplyState, prepared: PreparedCall): Promise<Proposal | ToolResult> {
  const { turn } = state

  if (state.refusedByUser && (isChange(prepared) || runs(prepared) || delegates(prepared)))
    return refuse(state, prepared, skipped)
  try {
    if (state.stage.pending.size === 0 && (await turn.guard.blocks(prepared))) throw new ToolError(REPEATED)
    if ('problem' in prepared) {
      const result = failureOf(prepared, new ToolError(prepared.problem))
      turn.guard.record(prepared, result, Date.now())
      return result
    }
    if (runs(prepared) || hasNeed(prepared, 'host')) assertPassesNoMask(prepared)
    const judge = turn.judgeFor(prepared.tool)
    const decisions = await judge.needs(prepared.needs)
    const { refusal, open } = weigh(decisions, turn)
    const stopped = refusal ?? (await refusalByHook(turn, prepared))
    if (stopped) return refuse(state, prepared, stopped)
    // A call asks once, so a change carries its questions into its review.
    if (isChange(prepared)) return await runTool(state, prepared, judge, open)
    const records = hasNeed(prepared, 'command', 'code') && !changesNothing(decisions)
    const outlook = records ? await turn.recorder.prepare(prepared.needs, judge.settings) : undefined
    const weighed = weigh([...open, ...(outlook?.decisions ?? [])], turn)
    const refused = weighed.refusal ?? (await approve(state, prepared, weighed.open, outlook?.warning))
    if (refused) return refuse(state, prepared, refused)
    for (const need of prepared.needs)
      if (need.kind === 'input') await turn.recorder.resume(turn.commands, need.id, need.input, judge.settings)
    return await runTool(state, prepared, judge, [], records)
  } catch (error) {
    turn.signal.throwIfAborted()
    return failureOf(prepared, error)
  }
}
