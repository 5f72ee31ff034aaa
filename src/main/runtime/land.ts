// From proposals to the disk: one review, with no lock held, then one commit.
import type { ToolResult } from '@shared/conversation'
import { phrase } from '@shared/i18n'
import type { FileDiff } from '@shared/views'
import { describeChanges } from '../workspace/describe'
import { showPath } from '../workspace/paths'
import { stagedChanges } from '../workspace/stage'
import { commit } from '../workspace/write/commit'
import { LockTimeout } from '../workspace/write/locks'
import { askPerson, refuse, type Proposal, type ReplyState } from './call'
import { reasonsOf, refusalByUser, weigh } from './consent'
import { failureOf, resultOf } from './result'

function success(
  { prepared, output, changes }: Proposal,
  files: FileDiff[],
  merged: string[],
  root: string,
): ToolResult {
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
  const [added, removed] = [total('added'), total('removed')]
  const notes = changes
    .filter(({ path }) => merged.includes(path))
    .map(({ path }) => `${showPath(root, path)} was saved meanwhile, and your change was merged into it.`)
  return resultOf(prepared, 'ok', {
    ...output,
    text: [output.text, ...notes].join('\n'),
    summary: output.summary ?? (added + removed > 0 ? phrase('summary.lineCounts', { added, removed }) : undefined),
    view: { kind: 'diff', files },
  })
}

/** Returns a result for each proposal. Rejects only when the turn is stopped before anything is written. */
export async function land(state: ReplyState, proposals: Proposal[]): Promise<ToolResult[]> {
  const { turn, stage } = state
  const changes = stagedChanges(stage)
  const open = proposals.flatMap((proposal) => proposal.open)
  try {
    const diffs = await Promise.all(proposals.map((proposal) => describeChanges(stage, proposal.changes)))
    const diffOf = (index: number): FileDiff[] => diffs[index] ?? []
    if (open.length > 0 && changes.length > 0) {
      const files = proposals.length === 1 ? diffOf(0) : await describeChanges(stage, changes)
      const answer = await askPerson(state, { kind: 'review', files, reasons: reasonsOf(open) })
      // A deny that was saved during the review counts.
      const rejudged = proposals.flatMap(({ prepared, changes: own }) => turn.judgeFor(prepared.tool.name).changes(own))
      const refusal = answer.allow ? weigh(rejudged, turn).refusal : refusalByUser('change', answer.note)
      if (refusal) {
        return proposals.map(({ prepared }, index) =>
          refuse(state, prepared, refusal, { kind: 'diff', files: diffOf(index) }),
        )
      }
    }
    turn.signal.throwIfAborted()
    const { merged } = await commit(turn.storage, changes, {
      turn: turn.turn,
      holder: turn.holder,
      signal: turn.signal,
      encoding: stage.encoding,
      onRecovery: (text) => turn.append({ type: 'notice', level: 'warning', text }),
    })
    turn.guard.reset()
    return proposals.map((proposal, index) => success(proposal, diffOf(index), merged, turn.root))
  } catch (error) {
    turn.signal.throwIfAborted()
    return proposals.map(({ prepared, startedAt }) => {
      const result = failureOf(prepared, error)
      if (!(error instanceof LockTimeout)) turn.guard.record(prepared, result, startedAt)
      return result
    })
  }
}
