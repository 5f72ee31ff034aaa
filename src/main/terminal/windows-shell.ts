// Which shell runs commands on Windows, and how a line reaches it unchanged.
import { win32 } from 'node:path'

type IsProgram = (path: string) => boolean

/** A relative entry would let a project supply the shell. */
const absolute = (folders: (string | undefined)[]): string[] =>
  folders.flatMap((folder) => (folder && /^([a-z]:[\\/]|\\\\)/i.test(folder) ? folder : []))

const pathOf = (env: NodeJS.ProcessEnv): string[] => absolute((env.PATH ?? '').replaceAll('"', '').split(';'))

/** WSL's and Cygwin's bash have the same name, and see other files under the same paths. */
export const isGitBash = (program: string, isProgram: IsProgram): boolean =>
  /[\\/]bin[\\/](ba)?sh(\.exe)?$/i.test(program) &&
  ['../..', '../../..'].some((top) => isProgram(win32.join(program, top, 'cmd', 'git.exe')))

/** Git's `bin\bash.exe` is the one that puts `ls` and the other tools on the path. */
function findGitBash(env: NodeJS.ProcessEnv, isProgram: IsProgram): string | undefined {
  // The path names Git's `cmd`, `bin`, `usr\bin` or `mingw64\bin`.
  const fromPath = pathOf(env)
    .filter((folder) => /[\\/](cmd|bin)[\\/]?$/i.test(folder))
    .flatMap((folder) => [win32.join(folder, '..'), win32.join(folder, '../..')])
  const usual = [
    ...absolute([env.PROGRAMFILES, env['PROGRAMFILES(X86)']]).map((folder) => win32.join(folder, 'Git')),
    ...absolute([env.LOCALAPPDATA]).map((folder) => win32.join(folder, 'Programs/Git')),
    ...absolute([env.USERPROFILE]).map((folder) => win32.join(folder, 'scoop/apps/git/current')),
  ]
  return [...fromPath, ...usual]
    .filter((top) => isProgram(win32.join(top, 'cmd/git.exe')))
    .map((top) => win32.join(top, 'bin/bash.exe'))
    .find(isProgram)
}

/** Version 5.1, which every Windows has. By its bare name, Windows would look for it in the current folder first. */
export const windowsPowerShell = (env: NodeJS.ProcessEnv): string =>
  win32.join(env.SYSTEMROOT ?? 'C:\\Windows', 'System32/WindowsPowerShell/v1.0/powershell.exe')

/**
 * PowerShell 7 puts its own modules first in `PSModulePath`, and 5.1 fails to load those. 7 takes them out again only
 * for a 5.1 that it starts itself. Without the variable, 5.1 uses its defaults.
 */
export const forWindowsPowerShell = <Env extends NodeJS.ProcessEnv>(env: Env): Env =>
  Object.fromEntries(
    Object.entries(env).filter(
      ([name, value = '']) => !(/^PSModulePath$/i.test(name) && /[\\/]PowerShell[\\/]/i.test(value)),
    ),
  ) as Env

/** PowerShell 7, or else 5.1. */
export function findPowerShell(env: NodeJS.ProcessEnv, isProgram: IsProgram): string {
  const installed = absolute([env.PROGRAMFILES]).map((folder) => win32.join(folder, 'PowerShell/7'))
  return (
    [...pathOf(env), ...installed].map((folder) => win32.join(folder, 'pwsh.exe')).find(isProgram) ??
    windowsPowerShell(env)
  )
}

/** `chosen` is `shell.program`. A bare `bash` on the path would be WSL's, so that name means Git's. */
export function windowsShell(chosen: string | undefined, env: NodeJS.ProcessEnv, isProgram: IsProgram): string {
  if (chosen === undefined) return findGitBash(env, isProgram) ?? findPowerShell(env, isProgram)
  if (!/^bash(\.exe)?$/i.test(chosen)) return chosen
  return findGitBash(env, isProgram) ?? win32.join(env.PROGRAMFILES ?? 'C:\\Program Files', 'Git/bin/bash.exe')
}

const LINE_VARIABLE = 'OUTRIGGER_LINE'

/** The last argument for a shell of that kind, and the variables that it needs. */
export function windowsLine(kind: string, command: string): { line: string; env?: Record<string, string> } {
  // MSYS parses its own command line: it halves double backslashes, expands braces, and cuts at 8,192 characters.
  if (kind === 'bash' || kind === 'sh')
    return { line: `eval "unset ${LINE_VARIABLE}; $${LINE_VARIABLE}"`, env: { [LINE_VARIABLE]: command } }
  // PowerShell would exit with 1, whatever the code of the program that failed.
  if (kind === 'powershell' || kind === 'pwsh')
    return { line: `${command}\n\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }` }
  return { line: command }
}

/** What `~` means in Git's bash. */
export function gitBashHome(env: NodeJS.ProcessEnv, isFolder: (path: string) => boolean): string | undefined {
  const onDrive = env.HOMEDRIVE && env.HOMEPATH ? env.HOMEDRIVE + env.HOMEPATH : undefined
  return env.HOME || (onDrive && !/[\\/]system32$/i.test(onDrive) && isFolder(onDrive) ? onDrive : env.USERPROFILE)
}
