// A shell line as plain data, and what the policy may ask about the world around it.
import type { Settings } from '@shared/settings'
import type { Decision } from '../decision'

export interface Word {
  /** Without its quotes. Expansions stay as they were written. */
  text: string
  /** `home` is literal after a leading `~`, and `pipe` is a process substitution. */
  kind: 'literal' | 'home' | 'pipe' | 'dynamic'
}

export interface Command {
  kind: 'command'
  words: Word[]
  /** From a here-document or here-string. */
  input?: Word
}

/** In the order of the line. A `join` is whatever stands between commands: an operator, a keyword or a new line. */
export type Step =
  | Command
  | { kind: 'assignment'; name: string }
  | { kind: 'redirect'; access: 'read' | 'write'; target: Word }
  | { kind: 'join'; text: string }
  | { kind: 'subshell'; steps: Step[] }

export interface Line {
  steps: Step[]
  /** The first piece whose effect is not followed, such as arithmetic. The commands in it are among the steps. */
  unfollowed?: string
  /** It does not parse, or bash may read it otherwise, so the steps may be wrong. */
  broken?: boolean
}

/** What a git command would show, beside its operands. */
export interface GitReading {
  /** Arguments with which git lists the files whose content the command prints. */
  listing?: string[]
  /** Operands that may name objects. */
  objects: string[]
  /** Paths from the top of the work tree. */
  fromTop: string[]
}

/** Paths are absolute. An answer of undefined means that it could not be found out. */
export interface Facts {
  settings: Settings
  userHome: string
  parse(script: string): Line
  realPath(folder: string, path: string, options?: { link: boolean }): string | undefined
  isInside(path: string): boolean
  file(access: 'read' | 'write', path: string, named?: string): Decision
  outsideFolder(path: string): Decision
  /** The secrets among the files that ripgrep finds with these arguments. */
  secretsFound(folder: string, args: string[]): Promise<string[] | undefined>
  repository(folder: string): Promise<{ top: string; keys: string[]; hasIndexHook: boolean } | 'none' | undefined>
  shownByGit(folder: string, reading: GitReading): Promise<string[] | undefined>
}

export const isKnown = ({ kind }: Word): boolean => kind === 'literal' || kind === 'home'

export const textsOf = (words: Word[]): string[] => words.map(({ text }) => text)

/** The same for every way to name a program, also on disks that ignore letter case. */
export const programOf = (name: string): string =>
  name
    .replace(/^.*[\\/]/s, '')
    .toLowerCase()
    .replace(/\.(exe|cmd|bat|com)$/, '')
