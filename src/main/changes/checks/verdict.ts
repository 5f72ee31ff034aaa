// Finds what a conversation's checks have said of some content.
import { statusesOf, type CheckRun, type Verdict } from '@shared/checks'
import type { Settings } from '@shared/settings'
import type { ChangeSet } from '../../api/files'
import type { Database } from '../../store/database'
import type { Checkpoints } from '../checkpoint'
import { holdsAll } from './draft-only'

/** A folder as it would be once `changes` are written. */
export interface Content {
  folder: string
  changes: ChangeSet
}

/** The runs that gave a verdict, oldest first. Those of every branch count, since the files are the same on all. */
export function checkRunsOf(db: Database, conversationId: string): (CheckRun & { id: number })[] {
  const rows = db.sql<{ id: number; body: string }>(
    `SELECT id, body FROM entries WHERE conversation_id = ? AND body ->> 'type' = 'checks'
       AND body ->> 'subject' IS NOT 'before' ORDER BY id`,
  )
  return rows.all(conversationId).map(({ id, body }) => ({ ...(JSON.parse(body) as CheckRun), id }))
}

/** The latest run on that very content, or else the latest run as stale. `contentOf` is not called if no check has run. */
export async function verdictOn(
  { db, checkpoints, settings }: { db: Database; checkpoints: Checkpoints; settings: Settings },
  conversationId: string,
  contentOf: () => Promise<Content>,
): Promise<Verdict | undefined> {
  const runs = checkRunsOf(db, conversationId)
  const latest = runs.at(-1)
  if (!latest) return undefined
  const { folder, changes } = await contentOf()
  const digest = (await checkpoints.fingerprint(folder, settings, changes))?.digest
  let current: typeof latest | undefined
  for (const run of runs.toReversed())
    if (!current && digest !== undefined && run.digest === digest && (await holdsAll(folder, run.draftOnly)))
      current = run
  const run = current ?? latest
  return { entryId: run.id, checks: statusesOf(run, current !== undefined), changedTests: run.changedTests }
}
