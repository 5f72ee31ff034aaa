import type { Phrase } from '@shared/i18n'
import type { FileRule } from '@shared/settings'
import type { CommandEnd } from '@shared/terminal'
import type { Image } from '@shared/views'

export interface CommandRequest {
  command: string
  /** Relative to the project, or absolute. */
  cwd?: string
  /** Seconds until its whole process tree is ended. */
  timeout?: number
  background?: boolean
}

/** What a sandboxed command may touch. Every path is absolute and real. */
export interface Confinement {
  /** The project's folders, which are searched for secrets and protected paths. */
  project: string[]
  writable: string[]
  /** Set in a draft: its copy, which lies in Outrigger's home, and the project's own folder, which has the same secrets. */
  draft?: { top: string; projectTop: string; projectRoot: string }
  /** Read-only even inside `writable`. They need not exist. */
  protectedPlaces: string[]
  /** Read-only folders that a command must not create either. */
  deniedFolders?: string[]
  /** Claude Code's `Edit` denials. The project's files that they cover are read-only. */
  deniedWrites?: FileRule[]
  secretPlaces: string[]
  /** `secretFiles`, for those of them that lie outside the project. */
  secretGlobs: string[]
  /** Files and folders outside the project that are searched for secrets too. */
  credentialPlaces: string[]
  /** `allowSecretFiles`. `isSecret` applies it; it is here so that a change to it restarts a kernel. */
  allowedFiles: string[]
  /** Variables that a command gets although they hold a secret. */
  allowedVariables: string[]
  isSecret(path: string): boolean
  mayReadProject: boolean
  mayReadOutside: boolean
  hosts: string[]
  /** The git folders, among `writable`, whose data may change. Their hooks and settings stay read-only. */
  gitFolders?: string[]
  /** On Linux, folders in a read-only project that look empty and take writes, which are lost. They need not exist. */
  throwaway?: string[]
  /** The sandbox stays, as a background command, while jobs that the line has started with `&` run. */
  keepsJobs?: boolean
  /** More variables for the command. */
  variables?: Record<string, string>
}

/** What the sandbox has kept from a command. */
export interface Blocked {
  /** The first few, for people. */
  what: Phrase[]
  /** Each with its port. */
  hosts: string[]
  writes: string[]
}

/** The sandbox cannot start, and nothing has run. The reason names the cause and the fix. */
export class SandboxUnavailable extends Error {
  readonly reason: Phrase
  constructor(reason: Phrase) {
    super('The sandbox cannot start.')
    this.reason = reason
  }
}

/** Where a command stands, and what it has printed since the last report. */
export interface CommandReport {
  id: string
  command: string
  state: CommandEnd | { reason: 'running' | 'background' | 'waiting' }
  /** As a screen would show it, and only its tail while the command is at work. It leaves room in `RESULT_LIMIT` for a few more lines. */
  output: string
  /** While it seems to wait: whether it is blocked `reading`, only `listening` for keys, or the system does not say. */
  input?: 'reading' | 'listening' | 'none' | 'unknown'
  /** Set when `output` is cut: the file that has all of it, and what is wrong with that file, if anything. */
  fullOutput?: { path?: string; problem?: string }
  durationMs: number
  /** Set once, when a sandboxed command has failed on something that the sandbox kept from it. */
  blocked?: Blocked & { request: CommandRequest }
  /** A remark that the model reads after the output. */
  note?: string
}

/** A program that runs code and keeps its variables. terminal/frames.ts describes what it must speak. */
export interface KernelProgram {
  /** A conversation has one kernel of each name. */
  name: string
  /** The first that exists runs: a name on the user's path, or a path from the project. */
  programs: string[]
  args: string[]
  env: Record<string, string>
  /** The error that the model reads when none of `programs` exists. */
  missing: string
}

export interface CodeRequest {
  kernel: KernelProgram
  code: string
  /** Seconds until it is interrupted. */
  timeout: number
}

export interface CodeReport extends Pick<CommandReport, 'id' | 'output' | 'fullOutput' | 'durationMs' | 'note'> {
  failed: boolean
  images: Image[]
  /** Why a kernel was started for this call, if one was. */
  started?: 'first' | 'ended' | 'changed'
  interrupted?: 'timeout' | 'user'
  /** Set when the kernel is gone, and its variables with it. */
  end?: CommandEnd
  /** What the sandbox kept from code that failed. */
  blocked: Phrase[]
}

/** The commands of one conversation. An unknown id, a missing folder or a missing shell is a `ToolError`. */
export interface Commands {
  /**
   * Resolves when the command ends, waits for input, is in the background, or has run a minute with no timeout.
   * `confinement` is the runtime's to give: what a tool passes there never loosens the sandbox.
   */
  run(request: CommandRequest, confinement?: Confinement): Promise<CommandReport>
  /** Waits up to `seconds` for the command to end or to ask something new. */
  read(id: string, seconds: number): Promise<CommandReport>
  /** Types `input`, with a line end as Enter. False if the command is over. */
  write(id: string, input: string): boolean
  /** Resolves once its whole process tree is gone. */
  kill(id: string): Promise<CommandReport>
  /** Resolves once the command is over, in whichever turn. */
  ended(id: string): Promise<void>
  /**
   * The commands that have ended since the model last heard of them, in whichever turn. Each is given once, with a
   * short tail of its unread output.
   */
  takeEnded(): CommandReport[]
  /** The commands that are still running, oldest first. */
  running(): { id: string; command: string }[]
  /** Runs code in the conversation's kernel, which starts anew if it has ended or `confinement` has changed. */
  evaluate(request: CodeRequest, confinement?: Confinement): Promise<CodeReport>
  endKernel(name: string): Promise<void>
  /** The command line, while that command runs. */
  runningLine(id: string): string | undefined
  /** False for an unknown id. */
  isSandboxed(id: string): boolean
}
