import type { CommandEnd } from '@shared/terminal'

export interface CommandRequest {
  command: string
  /** Relative to the project, or absolute. */
  cwd?: string
  /** Seconds until its whole process tree is ended. */
  timeout?: number
  background?: boolean
}

/** Where a command stands, and what it has printed since the last report. */
export interface CommandReport {
  id: string
  command: string
  state: CommandEnd | { reason: 'running' | 'background' | 'waiting' }
  /** As a screen would show it. It leaves room in `RESULT_LIMIT` for a few more lines. */
  output: string
  /** Set when `output` is cut: the file that has all of it, and what is wrong with that file, if anything. */
  fullOutput?: { path?: string; problem?: string }
  durationMs: number
}

/** The commands of one conversation. An unknown id, a missing folder or a missing shell is a `ToolError`. */
export interface Commands {
  /** Resolves when the command ends, waits for input, is in the background, or has run a minute with no timeout. */
  run(request: CommandRequest): Promise<CommandReport>
  /** Waits up to `seconds` for the command to end or to ask something new. */
  read(id: string, seconds: number): Promise<CommandReport>
  /** Types `input`, with a line end as Enter. False if the command is over. */
  write(id: string, input: string): boolean
  /** Resolves once its whole process tree is gone. */
  kill(id: string): Promise<CommandReport>
}
