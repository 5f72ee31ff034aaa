// Runs the calls of one reply: reads and sub-agents side by side, changes that need a review together, the rest one by one.
import type { ToolCall, ToolResult } from '@shared/conversation'
import { attempt, messageOf } from '@shared/errors'
import { truncate } from '../api/limits'
import { until } from '../base/waiting'
import { resolveIn } from '../workspace/draft-paths'
import { lstatIfReachable } from '../workspace/paths'
import { absence, learn } from '../workspace/seen'
import { addToStage, canStage } from '../workspace/stage'
import { rememberResult, stageFor } from './agent'
import { delegates, isChange, isReadOnly, runCall, type Proposal, type ReplyState } from './call'
import { commitProposals } from './commit-proposals'
import { runHooks } from './hooks'
import type { Agent } from './lifetimes'
import { prepareCall, unrunnable, type PreparedCall } from './prepare'
import { usedFiles } from './used-files'

const CUT_OFF =
  'Your reply reached the output limit inside this call, so it was not run. Write less at once: make several smaller edits.'

/** Appends a result for each call, in order. After a stop, the calls that did not finish have none. */
export async function runReply(agent: Agent, calls: ToolCall[], lastIsCutOff: boolean): Promise<void> {
  const { turn, toolbox, transcript } = agent
  await turn.workspace.draft?.ready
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
  const results = await runCalls(agent, prepared)
  // The model wrote the whole reply before it saw any of these results, so only now does it know what they show.
  for (const result of results) rememberResult(agent, result)
  await turn.recorder.finishLate()
  if (turn.signal.aborted) return

  // A folder's own instructions follow the first use of a file in it.
  const files = await usedFiles(turn.workspace, prepared, results)
  if (files.length > 0) for (const entry of await agent.instructions.forFiles(files)) transcript.append(entry)
}

async function runCalls(agent: Agent, calls: PreparedCall[]): Promise<ToolResult[]> {
  const { turn, transcript } = agent
  const stage = stageFor(agent)
  const state: ReplyState = { agent, stage, refusedByUser: false, secretReaders: new Set() }
  const results: ToolResult[] = []
  /** Proposals that wait for one review, and the results of the calls between them, which keep their place. */
  let waiting: (Proposal | ToolResult)[] = []
  let knownBefore = stage.known
  stage.beforeReply = new Map()

  function finish(result: ToolResult): void {
    results.push(result)
    const showsSecret = result.status !== 'denied' && state.secretReaders.has(result.callId)
    transcript.append({ type: 'result', ...result, showsSecret })
  }

  /** The text is fetched before the calls are judged, so that what is judged is what they read. */
  async function askEditors(group: PreparedCall[]): Promise<void> {
    const { editors } = turn.workspace.services.storage
    stage.unsaved = undefined
    if (!editors || editors.isEmpty()) return
    const needs = group.flatMap((call) => call.needs)
    const named = needs.flatMap((need) => ('path' in need && attempt(() => resolveIn(stage, need.path))) || [])
    if (named.length === 0 && !group.some(isChange)) return
    stage.unsaved = await until(turn.signal, editors.unsaved([...named, ...editors.unsavedPaths()], stage.encoding))
  }

  async function commitWaiting(): Promise<void> {
    const items = waiting
    const proposals = items.filter((item) => 'prepared' in item)
    waiting = []
    if (proposals.length === 0) return
    const { results: committed, written } = await commitProposals(state, proposals).finally(() => {
      stage.pending.clear()
      stage.unsaved = undefined
    })
    stage.known = knownBefore
    for (const { seen } of committed) learn(stage.known, seen)
    const last = committed.findLast(({ status }) => status === 'ok')
    const fromHooks = last && written.length > 0 ? await runHooks(agent, 'afterCommit', { paths: written }) : []
    if (last && fromHooks.length > 0) last.text = truncate([last.text, ...fromHooks].join('\n')).toWellFormed()
    for (const item of items) finish('prepared' in item ? (committed[proposals.indexOf(item)] as ToolResult) : item)
  }

  async function runChange(call: PreparedCall): Promise<void> {
    let outcome = await runCall(state, call)
    if ('prepared' in outcome && !canStage(stage, outcome.changes)) {
      await commitWaiting()
      await askEditors([call])
      outcome = await runCall(state, call)
    }
    await stageOrFinish(outcome)
  }

  async function stageOrFinish(outcome: Proposal | ToolResult): Promise<void> {
    if (!('prepared' in outcome)) return waiting.length > 0 ? void waiting.push(outcome) : finish(outcome)

    const removed = outcome.changes.filter(({ path, after }) => after.kind === 'absent' && stage.known.has(path))
    if (removed.length > 0)
      outcome.output = {
        ...outcome.output,
        seen: [...(outcome.output.seen ?? []), ...removed.map(({ path }) => absence(path))],
      }
    if (waiting.length === 0) {
      knownBefore = stage.known
      stage.known = new Map(stage.known)
    }
    addToStage(stage, outcome.changes)
    learn(stage.known, outcome.output.seen)
    // With nothing to ask, it is committed at once, and a failure is its own.
    if (waiting.push(outcome) === 1 && outcome.open.length === 0) await commitWaiting()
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
        await stageOrFinish(await outcome)
        await commitWaiting()
      }
    } finally {
      await allSettled
    }
  }

  try {
    for (const group of groupsOf(calls)) {
      const [first] = group
      const joinsReview = isChange(first) || ('problem' in first && waiting.length > 0)
      if (!joinsReview) await commitWaiting()
      await askEditors(group)
      turn.signal.throwIfAborted()
      for (const { call, title } of group) transcript.emit({ type: 'call_start', call, title })
      await (joinsReview ? runChange(first) : runSideBySide(group))
    }
    await commitWaiting()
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
