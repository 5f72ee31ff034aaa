import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { resolve, win32 } from 'node:path'
import type { Settings } from '@shared/settings'
import { ToolError } from '../api/tool'
import { fromMsys } from '../base/windows-paths'
import { expandHome } from '../workspace/paths'
import { findProgram, isProgram, type Variables } from './environment'
import { forWindowsPowerShell, gitBashHome, isGitBash, windowsLine, windowsShell } from './windows-shell'

export type Shell = Settings['shell']

/** All that it takes to start a command. Whatever wraps commands, such as a sandbox, maps one of these to another. */
export interface Launch {
  program: string
  args: string[]
  cwd: string
  env: Variables
}

const onWindows = process.platform === 'win32'

const POWERSHELL_ARGS = ['-NoLogo', '-NoProfile']
const WITHOUT_STARTUP_FILES: Record<string, string[]> = {
  bash: ['--noprofile', '--norc'],
  zsh: ['-f'],
  fish: ['--no-config'],
  cmd: ['/d', '/s'],
  // Its default policy refuses every script, and `npm` is one. This is the policy that PowerShell 7 starts with.
  powershell: [...POWERSHELL_ARGS, '-ExecutionPolicy', 'RemoteSigned'],
  pwsh: POWERSHELL_ARGS,
}
const COMMAND_FLAGS: Record<string, string> = { cmd: '/c', powershell: '-Command', pwsh: '-Command' }
const IS_COMMAND_FLAG = /^(-[a-z]{0,3}c|--?command|\/c)$/i

const STARTS_A_JOB = /(?<![&<>|])&(?![&>])/

/** Each choice is looked up once, so that a line is run by the shell that it was judged for. */
const windowsShells = new Map<string | undefined, string>()

function programOf({ program }: Shell): string {
  if (!onWindows) return program ?? 'bash'
  const found = windowsShells.get(program) ?? windowsShell(program, process.env, isProgram)
  windowsShells.set(program, found)
  return found
}

export const usesGitBash = (shell: Shell): boolean => onWindows && isGitBash(programOf(shell), isProgram)

/** What `~` means to the shell, unless `shell.env` sets it. */
export const homeIn = (shell: Shell): string =>
  (usesGitBash(shell) ? gitBashHome(process.env, existsSync) : undefined) ?? homedir()

export const kindOf = (program: string): string =>
  win32
    .basename(program)
    .toLowerCase()
    .replace(/\.exe$/, '')

export function shellName(shell: Shell): string {
  const kind = kindOf(programOf(shell))
  if (kind === 'powershell') return 'Windows PowerShell'
  return kind === 'pwsh' ? 'PowerShell' : kind
}

/** A PTY reports a missing program as exit code 1, like any failed command, so look first. */
function locate(program: string, root: string, path?: string): string {
  const found = findProgram(program, root, path)
  if (found) return found
  throw new ToolError(`The shell "${program}" was not found or is not executable`, {
    advice: 'Ask the user to install it or to set shell.program.',
  })
}

function folderOf(root: string, cwd: string): string {
  const folder = resolve(root, expandHome(onWindows ? fromMsys(cwd, tmpdir()) : cwd))
  let problem = 'does not exist'
  try {
    if (statSync(folder).isDirectory()) {
      problem = 'may not be entered'
      accessSync(folder, constants.X_OK)
      return folder
    }
    problem = 'is not a folder'
  } catch {
    // `problem` names the step that failed.
  }
  throw new ToolError(`cwd "${cwd}" ${problem}`, {
    advice: 'Give a folder, relative to the project, or leave cwd out.',
  })
}

/** The shell alone, with nothing around it. */
export function launchOf(command: string, cwd: string, root: string, shell: Shell, env: Variables): Launch {
  const kind = kindOf(programOf(shell))
  const given = shell.args ?? WITHOUT_STARTUP_FILES[kind] ?? []
  const flag = IS_COMMAND_FLAG.test(given.at(-1) ?? '') ? [] : [COMMAND_FLAGS[kind] ?? '-c']
  // WSL's bash would not get the variable that carries the line.
  const isPlain = !onWindows || (/^(ba)?sh$/.test(kind) && !usesGitBash(shell))
  const { line, env: carried } = isPlain ? { line: command, env: {} } : windowsLine(kind, command)
  return {
    cwd: folderOf(root, cwd),
    program: locate(programOf(shell), root, env.PATH),
    args: [...given, ...flag, line],
    env: { ...(kind === 'powershell' ? forWindowsPowerShell(env) : env), ...carried },
  }
}

export const startsJob = (command: string): boolean => !onWindows && STARTS_A_JOB.test(command)

/**
 * When the first process of a terminal exits, the system hangs up the group in the foreground, and `server &` with it.
 * A shell with job control takes the foreground back first. Its trap gives the command time to tidy up when it is ended.
 */
export const underJobControl = (launch: Launch): Launch => ({
  ...launch,
  program: '/bin/sh',
  args: ['-m', '-c', 'trap : TERM; "$@"; exit $? 2>&-', 'sh', launch.program, ...launch.args],
})
