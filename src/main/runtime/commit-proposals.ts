// Takes the changes that a reply's calls propose to the disk: one review, with no lock held, and then one commit.
import { basename } from 'node:path'
import type { ToolResult } from '@shared/conversation'
import { phrase } from '@shared/i18n'
import type { FileDiff } from '@shared/views'
import type { ChangeSet } from '../api/files'
import { truncate } from '../api/limits'
import { ToolError } from '../api/tool'
import { describeChanges, withoutImpliedFolders } from '../changes/describe'
import type { FinishedReview, ReviewRequest } from '../changes/review'
import { isUsersChoice, summaryOfFates } from '../changes/review/fates'
import type { Decision } from '../policy/decision'
import { showPath } from '../workspace/paths'
import { stagedChanges } from '../workspace/stage'
import { commit } from '../workspace/write/commit'
import { LockTimeout } from '../workspace/write/locks'
import { sameContent } from '../workspace/write/state'
import { decidePermission, noteAsRemarks, noteOf, reasonsOf, refusalByUser, type Refusal } from './approval'
import { languageCallerOf, askPerson, refuse, type Proposal, type ReplyState } from './call'
import { createJudge } from './judge'
import { failureOf, resultOf } from './results'

const TOLD = {
  altered: 'The change was not written as you proposed it. Do not bring back what the user left out.',
  saved: 'The user saved this file during the review, so it differs from what you proposed. They rejected nothing.',
  conflict:
    'The change was not written, because it conflicts with what the user saved during the review. That is no refusal. ' +
    'Keep their version, and propose only what is still needed on top of it.',
}

function success(
  { prepared, output, changes }: Proposal,
  files: FileDiff[],
  merged: string[],
  root: string,
  reviewNote: string,
): ToolResult {
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
  const added = total('added')
  const removed = total('removed')
  const notes = changes
    .filter(({ path }) => merged.includes(path))
    .map(({ path }) => `${showPath(root, path)} was saved meanwhile, and your change was merged into it.`)
  const result = resultOf(prepared, 'ok', {
    ...output,
    text: [output.text, ...notes].join('\n') + reviewNote,
    summary: output.summary ?? (added + removed > 0 ? phrase('summary.lineCounts', { added, removed }) : undefined),
    view: { kind: 'diff', files },
  })
  return { ...result, written: files.flatMap(({ path, after }) => (after.kind === 'file' ? path : [])) }
}

/** Errors belong to the changes as a whole, so the last result that was committed reports them. */
function withErrors(results: ToolResult[], errors: string[]): ToolResult[] {
  const last = errors.length > 0 && results.findLast(({ status }) => status === 'ok')
  return results.map((result) =>
    result === last ? { ...result, text: truncate(result.text, errors).toWellFormed() } : result,
  )
}

async function review(
  state: ReplyState,
  changes: ChangeSet,
  files: FileDiff[],
  open: Decision[],
  calls: ReviewRequest['calls'],
): Promise<FinishedReview> {
  const { turn, name } = state.agent
  const reasons = reasonsOf(open)
  if (turn.person?.review) {
    const offersAuto = open.every(({ isPlainEdit }) => isPlainEdit)
    const outcome = await turn.person.review(
      { root: turn.workspace.root, turn: turn.id, from: name, calls, changes, files, reasons, offersAuto },
      turn.signal,
    )
    state.refusedByUser ||= outcome.refusedAny
    return outcome
  }
  const answer = await askPerson(state, { kind: 'review', files, reasons })
  return answer.allow
    ? { changes, refusedAny: false, report: '' }
    : { changes: [], refusedAny: true, report: noteOf(answer.note), remarks: noteAsRemarks(answer.note) }
}

/** Gives a result for each proposal, and the files that were written. Rejects only when the turn is stopped before anything is written. */
export async function commitProposals(
  state: ReplyState,
  proposals: Proposal[],
): Promise<{ results: ToolResult[]; written: string[] }> {
  const { agent, stage } = state
  const { turn } = agent
  const { root, services } = turn.workspace
  const staged = stagedChanges(stage)
  const open = proposals.flatMap((proposal) => proposal.open)
  let outcome: FinishedReview = { changes: staged, refusedAny: false, report: '' }
  try {
    const diffs = await Promise.all(proposals.map((proposal) => describeChanges(stage, proposal.changes)))
    const diffOf = (index: number): FileDiff[] => diffs[index] ?? []
    const deny = (index: number, refusal: Refusal): ToolResult =>
      refuse(state, (proposals[index] as Proposal).prepared, refusal, { kind: 'diff', files: diffOf(index) })

    if (open.length > 0 && staged.length > 0) {
      outcome = await review(
        state,
        staged,
        proposals.length === 1 ? diffOf(0) : await describeChanges(stage, staged),
        open,
        proposals.map(({ prepared }, index) => ({
          id: prepared.call.id,
          paths: diffOf(index).map(({ path }) => path),
        })),
      )
      // A deny that was saved during the review counts.
      const { refusal } = decidePermission(
        proposals.flatMap(({ prepared, changes: own }) =>
          createJudge(agent, prepared.tool, stage.unsaved).changes(own, prepared.needs),
        ),
        turn,
      )
      if (refusal) {
        outcome.close?.()
        return { results: proposals.map((_, index) => deny(index, refusal)), written: [] }
      }
    }
    const { changes, refusedAny, report, remarks } = outcome
    const first = proposals[0] as Proposal
    const judge = open.length > 0 ? createJudge(agent, first.prepared.tool, stage.unsaved) : first.judge
    const newErrors = await agent.languages.watchErrors(changes, languageCallerOf(state, judge))
    if (changes.length > 0) turn.signal.throwIfAborted()
    const { merged } = await commit(services.storage, changes, {
      turn: turn.id,
      holder: `the conversation "${turn.conversation.title}" in ${basename(root)} (process ${process.pid})`,
      signal: turn.signal,
      encoding: stage.encoding,
      onRecovery: (text) => agent.transcript.append({ type: 'notice', level: 'warning', text }),
    })
    outcome.close?.()
    if (changes.length > 0) agent.guard.reset()
    for (const { path } of withoutImpliedFolders(changes)) agent.changedFiles.add(showPath(root, path))

    const committed = new Map(changes.map((change) => [change.path, change]))
    const altered = new Set(
      staged
        .filter(({ path, after }) => !committed.has(path) || !sameContent(after, committed.get(path)?.after ?? after))
        .map(({ path }) => path),
    )
    const results = await Promise.all(
      proposals.map(async (proposal, index) => {
        // The model is told of the review once, with its last call.
        const reviewNote =
          report && (index === proposals.length - 1 ? `\n${report}` : '\nThe last edit of this review has the details.')
        const own = withoutImpliedFolders(proposal.changes)
        if (outcome.requestsChanges) return deny(index, { text: reviewNote.trim(), reason: phrase('review.requested') })
        if (!own.some(({ path }) => altered.has(path)))
          return success(proposal, diffOf(index), merged, root, reviewNote)
        const kept = own.flatMap(({ path }) => committed.get(path) ?? [])
        const fates = diffOf(index).flatMap(({ path }) => outcome.fates?.[path] ?? [])
        const summary = summaryOfFates(fates) ?? phrase('summary.altered')
        if (kept.length === 0 && fates.length > 0 && fates.every((fate) => fate === 'conflict')) {
          const view = { kind: 'diff', files: diffOf(index) } as const
          const text = TOLD.conflict + reviewNote
          return { ...resultOf(proposal.prepared, 'error', { text, summary, view }), cause: 'conflict' as const }
        }
        if (kept.length === 0 && refusedAny) return deny(index, refusalByUser('change', reviewNote.trim()))
        if (kept.length === 0)
          return failureOf(
            proposal.prepared,
            new ToolError(`Nothing of this change was left to write after its review.${reviewNote}`),
          )
        const isBySave = fates.length > 0 && !fates.some(isUsersChoice)
        const output = { ...proposal.output, text: isBySave ? TOLD.saved : TOLD.altered, summary }
        return success({ ...proposal, output }, await describeChanges(stage, kept), merged, root, reviewNote)
      }),
    )
    const last = results.at(-1)
    if (last) last.remarks = remarks
    const written = changes.flatMap(({ path, after }) => (after.kind === 'file' ? showPath(root, path) : []))
    return { results: withErrors(results, await newErrors()), written }
  } catch (error) {
    outcome.reopen?.()
    turn.signal.throwIfAborted()
    const results = proposals.map(({ prepared, startedAt }) => {
      const result = failureOf(prepared, error)
      if (!(error instanceof LockTimeout)) agent.guard.record(prepared, result, startedAt)
      return result
    })
    return { results, written: [] }
  }
}
