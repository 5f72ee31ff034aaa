// Runs git, `gh` and `glab` as the user would: with their identity, signing, filters and hooks. Only the user's own
// action may lead here, since these run what the repository has configured.
import { spawn } from 'node:child_process'
import { delimiter, isAbsolute } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { attempt, UserError } from '@shared/errors'
import { endOf } from '../../api/limits'
import { findProgram, interactiveVariables, type Variables } from '../../terminal/environment'
import { REPOSITORY_VARIABLES } from '../../workspace/git'

const MOST_OUTPUT_BYTES = 30_000
const WAIT_FOR_OUTPUT_MS = 500

export interface UserRepository {
  top: string
  variables: NodeJS.ProcessEnv
  signal: AbortSignal
}

interface RunOptions {
  input?: string | Buffer
  variables?: Variables
  cwd?: string
  /** It runs hooks, which may leave a job behind that holds its output open. */
  mayLeaveJobs?: boolean
}

export interface Ran {
  isOk: boolean
  stdout: Buffer
  /** The end of both streams, for people. */
  output: string
}

export function userRepository(top: string, login: Variables, signal: AbortSignal): UserRepository {
  const own = interactiveVariables(login)
  for (const name of REPOSITORY_VARIABLES) delete own[name]
  // A signing program asks for its passphrase on the terminal that `GPG_TTY` names.
  return { top, signal, variables: { ...own, GPG_TTY: process.env.GPG_TTY, GIT_TERMINAL_PROMPT: '0' } }
}

/** A relative entry of PATH does not count, since it could find a program that the project brings. */
export const programPath = ({ top, variables }: UserRepository, name: string): string | undefined =>
  findProgram(name, top, variables.PATH?.split(delimiter).filter(isAbsolute).join(delimiter))

export function run(repository: UserRepository, name: string, args: string[], options: RunOptions = {}): Promise<Ran> {
  const { signal } = repository
  const program = programPath(repository, name)
  if (!program) throw new UserError('git.notInstalled')
  if (signal.aborted) throw new UserError('git.stopped')
  // In a terminal, Ctrl+C reaches a hook by itself. Elsewhere it takes a process group to stop one.
  const detached = process.platform !== 'win32' && !process.stdin.isTTY
  const env = { ...repository.variables, ...options.variables }
  const child = spawn(program, args, { cwd: options.cwd ?? repository.top, env, detached, windowsHide: true })
  const stop = (): void => void attempt(() => (detached && child.pid ? process.kill(-child.pid) : child.kill()))
  signal.addEventListener('abort', stop)
  const stdout: Buffer[] = []
  const both: Buffer[] = []
  child.stdout.on('data', (bytes: Buffer) => {
    stdout.push(bytes)
    both.push(bytes)
  })
  child.stderr.on('data', (bytes: Buffer) => both.push(bytes))
  child.stdin.on('error', () => {}).end(options.input)
  return new Promise<Ran>((done, fail) => {
    function finish(code: number | null): void {
      const printed = Buffer.concat(both).subarray(-2 * MOST_OUTPUT_BYTES)
      const output = endOf(stripVTControlCharacters(printed.toString()).trim(), MOST_OUTPUT_BYTES)
      done({ isOk: code === 0, stdout: Buffer.concat(stdout), output })
    }
    child.on('error', fail).on('close', finish)
    if (options.mayLeaveJobs) child.on('exit', (code) => setTimeout(finish, WAIT_FOR_OUTPUT_MS, code).unref())
  }).finally(() => signal.removeEventListener('abort', stop))
}

/** What git printed. Throws a `UserError` with git's own words if it fails. */
export async function gitBytes(repository: UserRepository, args: string[], options?: RunOptions): Promise<Buffer> {
  const { isOk, stdout, output } = await run(repository, 'git', args, options)
  if (isOk) return stdout
  throw repository.signal.aborted ? new UserError('git.stopped') : new UserError('git.failed', { output })
}

export const gitText = async (...call: Parameters<typeof gitBytes>): Promise<string> =>
  (await gitBytes(...call)).toString().trimEnd()

/** Undefined where git has no answer, as for a setting that is not set. */
export async function gitAnswer(repository: UserRepository, ...args: string[]): Promise<string | undefined> {
  const { isOk, stdout } = await run(repository, 'git', args)
  return (isOk && stdout.toString().trimEnd()) || undefined
}
