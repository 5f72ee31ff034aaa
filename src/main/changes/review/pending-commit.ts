// A finished review stays stored while it is written. After a crash, the journal says whether that went through.
import type { ChangeSet } from '../../api/files'
import type { Database } from '../../store/database'
import { changesOfTurn } from '../../workspace/write/journal'
import { sameContent } from '../../workspace/write/state'
import type { ReviewOutcome } from './outcome'

export interface PendingCommit {
  turn: number
  /** How many changes the journal held for the turn before this commit. */
  earlierChanges: number
  changes: ChangeSet
  /** What the model is to be told once it has landed. */
  report: string
}

export function pendingCommit(db: Database, turn: number, { changes, report }: ReviewOutcome): PendingCommit {
  return { turn, earlierChanges: changesOfTurn(db, turn).length, changes, report }
}

/** A commit lands whole or not at all, so one of its steps is proof. A sub-agent's write to the same path is not. */
export function hasLanded(db: Database, { turn, earlierChanges, changes }: PendingCommit): boolean {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  return changesOfTurn(db, turn)
    .slice(earlierChanges)
    .some(({ path, before, after }) => {
      const change = byPath.get(path)
      // A step that starts from other content was merged with a save, and so ends in other content too.
      return change !== undefined && (sameContent(after, change.after) || !sameContent(before, change.before))
    })
}
