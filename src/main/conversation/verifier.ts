// Decides, by the user's checks, whether a turn is done, and sends the model back while they fail.
import { join } from 'node:path'
import { CHECK_LIMITS, statusesOf, type CheckRun, type Verdict } from '@shared/checks'
import type { Reminder } from '@shared/conversation'
import type { TurnEnd } from '@shared/events'
import { inEnglish, phrase } from '@shared/i18n'
import type { LoopEnd } from '../agent/loop'
import { truncate } from '../api/limits'
import { rowsOf } from '../changes/undo/turns'
import { checkedFolderOf } from '../runtime/agent'
import type { Agent } from '../runtime/lifetimes'
import { findTurn } from '../store/conversations'
import { settingsFor } from '../workspace/grants'
import { listPaths } from '../workspace/paths'
import { changedTurnsOf, changesOfTurn } from '../workspace/write/journal'
import { netChanges } from '../workspace/write/merge'

function reminderOf({ results }: CheckRun): Reminder {
  const failures = results
    .filter(({ passed }) => !passed)
    .map(({ command, ending, output }) => `$ ${command}\n(${inEnglish(ending)})\n${output}`.trimEnd())
  const advice =
    'Find the cause and fix it. Do not weaken or remove tests, or change how they are run. The checks run again when you stop. If you cannot fix it, say why.'
  return {
    type: 'reminder',
    title: phrase('reminder.checks'),
    text: truncate(["The work is not done: the user's checks fail.", ...failures].join('\n\n'), ['', advice]),
  }
}

const failedIn = ({ results }: CheckRun): string[] => results.flatMap(({ command, passed }) => (passed ? [] : command))

/** `required` run even if nothing has changed. The checks are read once, so nothing that the model does can change them. */
export function createVerifier({ turn, mode, transcript, toolbox }: Agent, required: string[] = []) {
  const { workspace, conversation, recorder } = turn
  const { storage, checkpoints } = workspace.services
  const { db, blobs } = storage
  const { settings } = toolbox.environment
  // In the other modes the model changes only its documents, and could not mend a failure.
  const standing = mode === 'code' ? [...settings.checks, ...conversation.checks] : []
  const stored = settings.checks.length > 0 ? settingsFor(storage, conversation.root).settings.checks : []
  const fromFlags = [...settings.checks.filter((command) => !stored.includes(command)), ...required]
  const folder = checkedFolderOf(workspace)
  let last: { run: CheckRun; entries: number } | undefined
  let rounds = 0

  async function digestNow(): Promise<string | undefined> {
    return (await checkpoints.fingerprint(folder, settings))?.digest
  }

  async function hasChanged(): Promise<boolean> {
    if (changesOfTurn(db, turn.id).length === 0) await recorder.finishBackground()
    if (changesOfTurn(db, turn.id).length > 0) return true
    // The journal has no steps for a file that undo does not cover, nor for a project that cannot be scanned.
    const uncovered = rowsOf(db, [turn.id]).filter(({ isUncovered }) => isUncovered)
    return uncovered.some(({ facts }) => facts?.uncovered.length) || (uncovered.length > 0 && !(await digestNow()))
  }

  async function run(checks: string[]): Promise<CheckRun> {
    const [{ runChecks }, { changedTestsIn }] = await Promise.all([
      import('../runtime/checks'),
      import('../changes/checks/changed-tests'),
    ])
    await workspace.draft?.ready
    const checkedAt = Date.now()
    const { results, digest, rewritten } = await runChecks(turn, checks, {
      records: true,
      isReadOnly: mode !== 'code',
      onStatus: (text) => transcript.emit({ type: 'status', text }),
    })
    const draftOnly = workspace.draft && (await workspace.services.drafts.draftOnly(workspace.draft.id, checkedAt))
    const notices = [
      ['checks.rewritten', 'info', rewritten],
      ['checks.draftOnly', 'warning', Object.keys(draftOnly ?? {})],
    ] as const
    for (const [key, level, names] of results.every(({ passed }) => passed) ? notices : []) {
      const paths = names.map((name) => join(folder, name))
      if (paths.length > 0)
        transcript.append({ type: 'notice', level, text: phrase(key, { paths: listPaths(folder, paths) }) })
    }
    // A draft is reviewed as a whole, so a test that an earlier turn has changed in it counts too.
    const turns = workspace.draft
      ? changedTurnsOf(db, conversation.id).filter((id) => findTurn(db, id)?.root === workspace.root)
      : [turn.id]
    const changes = await netChanges(
      blobs,
      turns.flatMap((id) => changesOfTurn(db, id)),
      settings.encoding,
    )
    const changedTests = await changedTestsIn(blobs, workspace.root, changes, checks)
    return { type: 'checks', results, digest, draftOnly, changedTests, fromFlags }
  }

  return {
    /** Called when the model stops. Gives what it must be told, if it is to go on. */
    async verify(): Promise<Reminder | undefined> {
      await recorder.settle()
      const checks = [...new Set([...(standing.length > 0 && (await hasChanged()) ? standing : []), ...required])]
      if (checks.length === 0) return undefined
      const earlier = last?.run
      const isUnchanged =
        earlier?.digest !== undefined &&
        earlier.results.length === checks.length &&
        earlier.digest === (await digestNow())
      // A command may have mended what is no source, such as the installed packages, so after one a failure is tried again.
      const hasActed = transcript.entries.slice(last?.entries).some(({ type }) => type === 'result')
      if (earlier && (isUnchanged || earlier.digest === undefined) && !hasActed) return undefined
      if (earlier && isUnchanged && failedIn(earlier).length === 0) return undefined

      const current = await run(checks)
      transcript.append(current)
      last = { run: current, entries: transcript.entries.length }
      if (failedIn(current).length === 0 || isUnchanged || rounds++ === CHECK_LIMITS.rounds) return undefined
      return reminderOf(current)
    },

    /** Called once nothing of the turn can change a file any more. A turn is done only if all checks passed on these bytes. */
    async conclude(end: LoopEnd): Promise<LoopEnd & Pick<TurnEnd, 'checks' | 'changedTests'>> {
      if (!last) return { ...end, checks: [] }
      const { run: latest } = last
      const isCurrent = latest.digest === (await digestNow()) && (latest.digest !== undefined || end.reason === 'done')
      const checks: Verdict['checks'] = statusesOf(latest, isCurrent)
      const verdict = { checks, changedTests: latest.changedTests }
      const failed = failedIn(latest)
      if (end.reason !== 'done' || (isCurrent && failed.length === 0)) return { ...end, ...verdict }
      const text = isCurrent
        ? phrase('checks.stillFailing', { commands: failed.join('; ') })
        : phrase('checks.overtaken')
      return {
        ...end,
        ...verdict,
        reason: 'check_failed',
        notice: { type: 'notice', level: 'error', text, failed: 'checks' },
      }
    },
  }
}
