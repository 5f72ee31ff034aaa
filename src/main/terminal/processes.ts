// The system's process table.
import { execFile, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { uptime } from 'node:os'
import { promisify } from 'node:util'
import { attempt } from '@shared/errors'
import { forWindowsPowerShell, windowsPowerShell } from './windows-shell'

export interface ProcessInfo {
  pid: number
  parent: number
  /** Its session on Linux, its process group on macOS, and on Windows its parent, dead or alive. */
  session: number
  /** Its process group. Windows has none, and gives its own id. */
  group: number
  /** Milliseconds since 1970. */
  startedAt: number
  /** Text that holds its environment, where we may read that. */
  environment(): string
}

/** The unit of times in /proc, on every architecture that Node runs on. */
const TICK_MS = 10

export const sendSignal = (pid: number, signal: NodeJS.Signals | 0): boolean =>
  attempt(() => process.kill(pid, signal)) ?? false

/** Undefined for a file that has vanished with its process, or is not ours to read. */
export const readProc = (path: string): string | undefined => attempt(() => readFileSync(`/proc/${path}`, 'latin1'))

export const fileOf = (pid: number, fd: number): string | undefined =>
  attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))

/** Whether a standard stream of `pid` is the file that we have open as `own`. Linux only. */
export function hasStreamOn(pid: number, own: number): boolean {
  const name = fileOf(process.pid, own)
  const volumeOf = (owner: number, fd: number) => attempt(() => statSync(`/proc/${owner}/fd/${fd}`).dev)
  // A container has terminals of its own, with the same names. The name goes first, as `stat` hangs on a dead mount.
  const isSame = (fd: number) => fileOf(pid, fd) === name && volumeOf(pid, fd) === volumeOf(process.pid, own)
  return name !== undefined && [0, 1, 2].some(isSame)
}

export const idsIn = (folder: string): number[] =>
  (attempt(() => readdirSync(folder)) ?? []).map(Number).filter(Number.isInteger)

/** Undefined once the process has ended, even if nobody has collected it. */
export function linuxStat(pid: number): { parent: number; group: number; session: number; ticks: number } | undefined {
  const stat = readProc(`${pid}/stat`)
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ')
  if (!fields || fields[0] === 'Z' || fields[0] === 'X') return undefined
  return { parent: Number(fields[1]), group: Number(fields[2]), session: Number(fields[3]), ticks: Number(fields[19]) }
}

/** Whether the shell `pid` has given its terminal to a program. Windows cannot tell. */
export function hasForegroundJob(pid: number): boolean {
  if (process.platform === 'win32') return false
  const stat = process.platform === 'linux' ? readProc(`${pid}/stat`) : undefined
  const group = stat
    ? stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5]
    : spawnSync('/bin/ps', ['-o', 'tpgid=', '-p', String(pid)], { encoding: 'utf8' }).stdout
  return Number(group) > 0 && Number(group) !== pid
}

function linuxTable(): ProcessInfo[] {
  const bootedAt = Date.now() - uptime() * 1000
  return idsIn('/proc').flatMap((pid) => {
    const stat = linuxStat(pid)
    if (!stat) return []
    return {
      pid,
      parent: stat.parent,
      session: stat.session,
      group: stat.group,
      startedAt: bootedAt + stat.ticks * TICK_MS,
      environment: () => readProc(`${pid}/environ`) ?? '',
    }
  })
}

async function linesFrom(program: string, args: string[], env = process.env): Promise<string[]> {
  const options = { env: { ...env, LC_ALL: 'C' }, maxBuffer: 256 << 20, timeout: 10_000, windowsHide: true }
  return (await promisify(execFile)(program, args, options)).stdout.split('\n')
}

async function macTable(): Promise<ProcessInfo[]> {
  const lines = await linesFrom('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='])
  return lines.flatMap((line) => {
    const [, pid, parent, group, state, start] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(.{24})/.exec(line) ?? []
    if (!start || state?.startsWith('Z')) return []
    const ids = { pid: Number(pid), parent: Number(parent), session: Number(group), group: Number(group) }
    return { ...ids, startedAt: Date.parse(start), environment: () => line }
  })
}

async function windowsTable(): Promise<ProcessInfo[]> {
  const script =
    'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object ' +
    "{ '{0} {1} {2:o}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate }"
  const args = ['-NoProfile', '-NonInteractive', '-Command', script]
  const lines = await linesFrom(windowsPowerShell(process.env), args, forWindowsPowerShell(process.env))
  return lines.flatMap((line) => {
    const [pid, parent, start] = line.trim().split(' ')
    if (!start) return []
    const ids = { pid: Number(pid), parent: Number(parent), session: Number(parent), group: Number(pid) }
    return { ...ids, startedAt: Date.parse(start), environment: () => '' }
  })
}

/** Empty if the system will not say. */
export async function processTable(): Promise<ProcessInfo[]> {
  if (process.platform === 'linux') return linuxTable()
  return (process.platform === 'win32' ? windowsTable() : macTable()).catch(() => [])
}
