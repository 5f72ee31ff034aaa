// Commits and pull requests, as the front ends see them.
import type { FileDiff } from './views'

/**
 * Why a file is committed only by a choice. `doubtful`: it may be the user's own save. `entangled`: the conversation's
 * lines cannot be told apart from lines that the user has not committed.
 */
export type CommitQuestion = 'doubtful' | 'entangled'

/** Why a change cannot be committed at all. `gone`: the user has since renamed or removed the file. */
export type CommitOmission = 'innerRepository' | 'unread' | 'gone'

export interface CommitPreview {
  planId: string
  /** From `HEAD` to the commit, with every file that needs a choice taken along. */
  files: FileDiff[]
  questions: { path: string; reason: CommitQuestion }[]
  omitted: { path: string; reason: CommitOmission }[]
  /** Absent while `HEAD` is detached. */
  branch?: string
  /** Some of the work is still in a draft, so it can only become a new branch. */
  needsBranch: boolean
}

export interface Committed {
  /** Shortened. */
  id: string
  branch?: string
  /** The files in which a hook made the commit differ from what was shown. */
  changedByHook: string[]
}

/** What a hook or a signing program printed as it refused a commit. */
export interface CommitRefusal {
  output: string
}

export interface PushTarget {
  remote: string
  /** The branch that a pull request would go into. Absent if this is that branch, or the remote is no forge. */
  base?: string
}

/** What a comparison starts from: the last commit, or the commit at which the branch left its base. */
export type CompareWith = 'head' | 'base'

export interface Comparison {
  files: FileDiff[]
  /** `HEAD`, or the name of the base. */
  since: string
}
