import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { codeOf } from '@shared/errors'

/** A process, as `PID:START`. The start time tells it from a later process with the same id. */
export type Owner = string

/** Outside Linux, start times are seconds on a clock, which two processes read a little differently. */
const START_TOLERANCE = process.platform === 'linux' ? 0 : 3

/** Throws if there is no such process. */
function startOf(pid: number): number {
  if (process.platform === 'linux') {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return state === 'Z' ? NaN : Number(fields[18])
  }
  if (pid === process.pid) return Math.round(performance.timeOrigin / 1000)
  const [program, ...args]: [string, ...string[]] =
    process.platform === 'win32'
      ? ['powershell', '-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.ToString('o')`]
      : ['ps', '-o', 'lstart=', '-p', String(pid)]
  const env = { ...process.env, LC_ALL: 'C' }
  return Math.round(Date.parse(execFileSync(program, args, { encoding: 'utf8', env, windowsHide: true }).trim()) / 1000)
}

/** Returns undefined if the process has ended. */
export function ownerOf(pid: number): Owner | undefined {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return undefined
  }
  try {
    const start = startOf(pid)
    return Number.isNaN(start) ? undefined : `${pid}:${start}`
  } catch {
    return undefined
  }
}

export const self: Owner = `${process.pid}:${startOf(process.pid)}`

export function isAlive(owner: Owner): boolean {
  if (owner === self) return true
  const [pid, start] = owner.split(':').map(Number)
  const now = pid ? ownerOf(pid) : undefined
  return now !== undefined && Math.abs(Number(now.split(':')[1]) - Number(start)) <= START_TOLERANCE
}
