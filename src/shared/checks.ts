// Checks are the user's own command lines, such as their tests. A verdict belongs to the content that they ran on.
import type { Phrase } from './i18n'

export const CHECK_LIMITS = {
  /** How often one turn's model is sent back by a failure. */
  rounds: 5,
  /** Of the command lines that one conversation may have. */
  commands: 20,
  /** Of a command line that is typed in the window. */
  commandLength: 2000,
}

/** `stale`: the sources are no longer those that the check ran on. */
export type CheckStatus = 'passed' | 'failed' | 'stale'

export interface CheckResult {
  command: string
  passed: boolean
  /** How it ended, such as with which exit code. */
  ending: Phrase
  /** The part of the output that matters. */
  output: string
  durationMs: number
}

/** Ignored paths that only a draft has as they are, by their names from its top. Each value stands for the content. */
export type DraftOnly = Record<string, string>

/** One run of all checks, as an entry of the conversation. It is for people: the model gets a reminder instead. */
export interface CheckRun {
  type: 'checks'
  results: CheckResult[]
  /** Stands for the sources that they ran on. Absent where the project cannot be scanned. */
  digest?: string
  /** What they ran beside in a draft. The run is no verdict on a folder that lacks it. */
  draftOnly?: DraftOnly
  /** The tests and the checks' own configuration that the agent has changed, as people see their paths. */
  changedTests: string[]
  /** The checks that came from flags. No setting holds them, so a run that the user asks for later takes them from here. */
  fromFlags?: string[]
  /** Set for a run that the user asked for: on what would be kept, or on the state before a turn, which gives no verdict. */
  subject?: 'kept' | 'before'
}

/** What the checks say of some content. */
export interface Verdict {
  /** The entry that holds the run, with its output. */
  entryId: number
  checks: { command: string; status: CheckStatus }[]
  changedTests: string[]
}

/** The worst of the statuses. */
export const statusOf = (checks: Verdict['checks']): CheckStatus =>
  (['failed', 'stale'] as const).find((worst) => checks.some(({ status }) => status === worst)) ?? 'passed'

export const statusesOf = ({ results }: CheckRun, isCurrent: boolean): Verdict['checks'] =>
  results.map(({ command, passed }) => ({ command, status: !isCurrent ? 'stale' : passed ? 'passed' : 'failed' }))
