// What is known of a line while its steps are judged in order.
import type { Phrase } from '@shared/i18n'
import type { Decision } from '../decision'
import type { Facts } from './line'

export const ask = (reason: Phrase): Decision => ({ verdict: 'ask', reason })
export const allow = (reason: Phrase, onlyReads = true): Decision => ({ verdict: 'allow', reason, onlyReads })
export const brief = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}…` : text)
export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())]

export interface Walk {
  facts: Facts
  decisions: Decision[]
  depth: number
  /** A redirect has written one of the files that make a folder a repository. */
  madeRepository?: boolean
  /** It has changed to a folder that is not known beforehand. */
  isInUnknownFolder?: boolean
  /** The target of a redirect that may write anywhere. */
  blindWrite?: string
  /** A module path that is set for the next command only, and one that is set for the rest of the line. */
  modulePath: { next?: string; rest?: string }
  /** A step so far may change files, and so what a glob matches. */
  hasChanged?: boolean
  /** The commands whose verdict depends on the files, and that may not have ended when the next step runs. */
  dependents: { command: string; isNested: boolean }[]
  /** How many subshells the step is in. */
  nesting: number
}

export const realFolders = (facts: Facts, folders: string[]): string[] =>
  union(folders.map((folder) => facts.realPath(folder, folder) ?? folder))
