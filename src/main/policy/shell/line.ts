// A shell line as plain data, and what the policy may ask about the world around it.
import type { Settings } from '@shared/settings'
import type { Decision } from '../decision'

export interface Word {
  /** Without its quotes. Expansions stay as they were written. */
  text: string
  /** `home` is literal after a leading `~`, and `pipe` is a process substitution. */
  kind: 'literal' | 'home' | 'pipe' | 'dynamic'
  /** For a dynamic word with only globs and brace lists: its text, with a backslash before each quoted sign. */
  pattern?: string
  /** A dynamic word that bash does not split, since its expansions are in quotes. */
  isOneWord?: boolean
  /** A dynamic word that tells nothing new: it has only exit codes, or also the quoted output of commands of the line. */
  holds?: 'status' | 'output'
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
  | { kind: 'assignment'; name: string; value?: Word }
  | { kind: 'redirect'; access: 'read' | 'write'; target: Word; appends?: boolean }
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
  /** Operands that are paths only if they exist, and otherwise revisions. */
  mustExist?: string[]
  /** It prints the settings whose keys start with one of these. */
  settings?: string[]
}

export interface GitSetting {
  key: string
  /** Absent for a key that stands alone, which means true. */
  value?: string
}

/** Paths are absolute. An answer of undefined means that it could not be found out. */
export interface Facts {
  settings: Settings
  userHome: string
  parse(script: string): Line
  /** Where a word leads if no link is followed. */
  resolve(folder: string, path: string): string | undefined
  realPath(folder: string, path: string, options?: { link: boolean }): string | undefined
  isInside(path: string): boolean
  /** A link counts, wherever it leads. */
  exists(folder: string, path: string): boolean
  /** The names that a glob would be matched against: none where there is no folder, and unknown beyond `most`. */
  entries(folder: string, path: string, most: number): string[] | undefined
  /** Of a small file. */
  textOf(path: string): string | undefined
  /** Where the shell would find that program on its path. Undefined if nowhere. */
  program(folder: string, name: string): { path: string; real: string; isProjects: boolean } | undefined
  /** Those of every scope, in the order in which git reads them. */
  gitSettings(folder: string): Promise<GitSetting[] | undefined>
  file(access: 'read' | 'write', path: string, named?: string): Decision
  outsideFolder(path: string): Decision
  /** The secrets among the files that ripgrep finds with these arguments. With `--follow`, all that are not free to read. */
  secretsFound(folder: string, args: string[]): Promise<string[] | undefined>
  repository(folder: string): Promise<{ top: string; keys: string[]; hasIndexHook: boolean } | 'none' | undefined>
  shownByGit(folder: string, reading: GitReading): Promise<string[] | undefined>
}

export const isKnown = ({ kind }: Word): boolean => kind === 'literal' || kind === 'home'

/** The steps of a line, with those of its subshells in their place. */
export const allSteps = (steps: Step[]): Step[] =>
  steps.flatMap((step) => (step.kind === 'subshell' ? allSteps(step.steps) : step))

export const textsOf = (words: Word[]): string[] => words.map(({ text }) => text)

/** The same for every way to name a program, also on disks that ignore letter case. */
export const programOf = (name: string): string =>
  name
    .replace(/^.*[\\/]/s, '')
    .toLowerCase()
    .replace(/\.(exe|cmd|bat|com)$/, '')
