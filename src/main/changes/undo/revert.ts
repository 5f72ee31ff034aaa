// From turns to their net change, as a review of applied changes shows it.
import { UserError } from '@shared/errors'
import { phrase, say } from '@shared/i18n'
import type { Change } from '../../api/files'
import { upwards } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { netChanges } from '../../workspace/write/merge'
import { isOpaque } from '../../workspace/write/state'
import { isKept, isUnread } from '../checkpoint/store'
import { followMoves } from './last-copy'
import { describeStaying, describeUncovered, type SafeChanges } from './plan'
import { gitFolderAround, judgeRepositories, type HeldFolder } from './repositories'
import { safeguardsFor, selectSteps } from './select'
import { rowsOf } from './turns'

/**
 * What the turns have changed, for a look at it in which the user may revert parts. What must stay is shown too, and
 * what was never read is not: only an undo brings that back.
 */
export async function planRevert(
  storage: Storage,
  root: string,
  turns: number[],
  encoding: string,
): Promise<SafeChanges> {
  const { db, blobs } = storage
  const rows = rowsOf(db, turns).filter(({ owner }) => owner === null)
  const steps = rows.flatMap((row) => row.steps)
  const isUnshown = (step: Change): boolean =>
    isOpaque(step) || isKept(step.before) || isUnread(step.after) || gitFolderAround(step.path) !== undefined
  const unshown = new Set(steps.filter(isUnshown).map(({ path }) => path))
  // A folder that came or went with such a thing in it, a repository for one, goes back whole or not at all.
  const around = new Set([...unshown].flatMap(upwards))
  const places = steps.filter(
    ({ path, before, after }) => around.has(path) && (unshown.has(path) || before.kind !== after.kind),
  )
  const onlyByUndo = places.map(({ path }): HeldFolder => ({
    folder: path,
    reason: phrase('undo.stays.onlyByUndo'),
    refuses: false,
  }))
  for (const { path } of places) unshown.add(path)
  const selection = await selectSteps(blobs, {
    root,
    rows,
    commits: rows.map((row) => row.steps),
    writtenAt: Math.max(0, ...rows.map(({ createdAt }) => createdAt)),
    except: [],
    held: [...turns.flatMap((turn) => judgeRepositories(root, rowsOf(db, [turn])).held), ...onlyByUndo],
  })
  // Reverting a file under the name that it has by now would remove it just the same.
  const followed = followMoves(
    rows.map((row) => row.steps),
    (step) => [selection.staying.get(step) ?? []].flat(),
  )
  for (const step of steps)
    for (const reason of followed.get(step.path)?.slice(0, 1) ?? []) selection.staying.set(step, reason)
  const changes = await netChanges(
    blobs,
    steps.filter(({ path }) => !unshown.has(path)),
    encoding,
  )
  const safeguards = safeguardsFor(root, rows, selection, changes)
  if (changes.length > 0) return { changes, safeguards }
  const reasons = [...describeStaying(root, safeguards), ...describeUncovered(rows)]
  if (reasons.length === 0) throw new UserError('review.nothingChanged')
  throw new UserError('undo.nothingToShow', { reasons: reasons.map(say).join(' ') })
}
