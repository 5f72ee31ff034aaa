// The order of one reply's calls: reads or sub-agents side by side, changes that need a review together, the rest one by one.
import type { ToolResult } from '@shared/conversation'
import { lstatIfReachable } from '../workspace/paths'
import { absence, learn } from '../workspace/seen'
import { addToStage, canStage, type Stage } from '../workspace/stage'
import { delegates, isChange, isReadOnly, runCall, type Proposal, type ReplyState } from './call'
import { changedBy, runHooks } from './hooks'
import { land } from './land'
import type { PreparedCall } from './prepare'
import { truncate } from '../api/limits'
import type { Turn } from './runtime'

export async function runReply(turn: Turn, stage: Stage, calls: PreparedCall[]): Promise<ToolResult[]> {
  const state: ReplyState = { turn, stage, refusedByUser: false, questions: Promise.resolve() }
  const results: ToolResult[] = []
  /** Proposals that wait for one review, and the results of the calls between them, which keep their place. */
  let waiting: (Proposal | ToolResult)[] = []
  let knownBefore = stage.known
  stage.beforeReply = new Map()

  function finish(result: ToolResult): void {
    results.push(result)
    turn.append({ type: 'result', ...result })
  }

  /** What has landed keeps its result, even if the turn is stopped in a hook. */
  async function followWithHooks(landed: ToolResult[]): Promise<void> {
    const paths = [...new Set(landed.flatMap(changedBy))]
    const last = landed.findLast(({ status }) => status === 'ok')
    if (!last || paths.length === 0) return
    const said = await runHooks(state, 'afterCommit', { paths }).catch((error: unknown) =>
      turn.signal.aborted ? [] : Promise.reject(error),
    )
    if (said.length > 0) last.text = truncate([last.text, ...said].join('\n')).toWellFormed()
  }

  async function settle(): Promise<void> {
    const items = waiting
    const proposals = items.filter((item) => 'prepared' in item)
    waiting = []
    if (proposals.length === 0) return
    const landed = await land(state, proposals).finally(() => stage.pending.clear())
    stage.known = knownBefore
    for (const { seen } of landed) learn(stage.known, seen)
    await followWithHooks(landed)
    for (const item of items) finish('prepared' in item ? (landed[proposals.indexOf(item)] as ToolResult) : item)
  }

  async function runChange(call: PreparedCall): Promise<void> {
    let outcome = await runCall(state, call)
    if ('prepared' in outcome && !canStage(stage, outcome.changes)) {
      await settle()
      outcome = await runCall(state, call)
    }
    await take(outcome)
  }

  async function take(outcome: Proposal | ToolResult): Promise<void> {
    if (!('prepared' in outcome)) return waiting.length > 0 ? void waiting.push(outcome) : finish(outcome)

    const removed = outcome.changes.filter(({ path, after }) => after.kind === 'absent' && stage.known.has(path))
    if (removed.length > 0)
      outcome.output = {
        ...outcome.output,
        seen: [...(outcome.output.seen ?? []), ...removed.map(({ path }) => absence(path))],
      }
    if (waiting.length === 0) [knownBefore, stage.known] = [stage.known, new Map(stage.known)]
    addToStage(stage, outcome.changes)
    learn(stage.known, outcome.output.seen)
    // With nothing to ask, it lands at once, and a failure is its own.
    if (waiting.push(outcome) === 1 && outcome.open.length === 0) await settle()
  }

  /** A known file that goes while the model's own command or sub-agent runs was not removed behind its back. */
  async function runNotingRemovals(call: PreparedCall): Promise<Proposal | ToolResult> {
    const present = isReadOnly(call) ? [] : [...stage.known.keys()].filter(lstatIfReachable)
    const outcome = await runCall(state, call)
    const gone = present.filter((path) => !lstatIfReachable(path)).map(absence)
    if (gone.length === 0 || 'prepared' in outcome || outcome.status === 'denied') return outcome
    learn(stage.known, gone)
    return { ...outcome, seen: [...(outcome.seen ?? []), ...gone] }
  }

  async function runSideBySide(group: PreparedCall[]): Promise<void> {
    const running = group.map(runNotingRemovals)
    const allSettled = Promise.allSettled(running)
    try {
      for (const outcome of running) {
        // An extension's tool may return changes without having said that it writes.
        await take(await outcome)
        await settle()
      }
    } finally {
      await allSettled
    }
  }

  try {
    for (const group of groupsOf(calls)) {
      const [first] = group
      const joinsReview = isChange(first) || ('problem' in first && waiting.length > 0)
      if (!joinsReview) await settle()
      turn.signal.throwIfAborted()
      for (const { call, title } of group) turn.onCallStart(call, title)
      await (joinsReview ? runChange(first) : runSideBySide(group))
    }
    await settle()
  } catch (error) {
    if (!turn.signal.aborted) throw error
  }
  return results
}

type Group = [PreparedCall, ...PreparedCall[]]

function groupsOf(calls: PreparedCall[]): Group[] {
  const groups: Group[] = []
  for (const call of calls) {
    const last = groups.at(-1)
    if (last && [isReadOnly, delegates].some((isAlike) => isAlike(last[0]) && isAlike(call))) last.push(call)
    else groups.push([call])
  }
  return groups
}
