// Tells a command that waits for input from a quiet one, by what its threads are blocked in. Linux only.
import { closeSync, openSync, readSync } from 'node:fs'
import { attempt } from '@shared/errors'
import { fileOf, idsIn, linuxStat, readProc } from './processes'

/**
 * `reading`: a program can do nothing until someone types. `listening`: it would take input, but may be at work, as a
 * test runner with keyboard shortcuts is. `unknown`: the system does not say.
 */
export type InputState = 'reading' | 'listening' | 'none' | 'unknown'

type Call = 'read' | 'poll' | 'select' | 'epoll'

/** System call numbers, variants included (readv, splice, ppoll, pselect6, epoll_pwait and so on). */
const CALLS: Partial<Record<string, Record<Call, number[]>>> = {
  x64: { read: [0, 19, 275], poll: [7, 271], select: [23, 270], epoll: [232, 281, 441] },
  arm64: { read: [63, 65, 76], poll: [73], select: [72], epoll: [22, 441] },
}
const READABLE = 1
const POLLFD_BYTES = 8
const MOST_DESCRIPTORS = 256

function memoryOf(pid: number, address: bigint, length: number): Buffer {
  const bytes = Buffer.alloc(length)
  attempt(() => {
    const fd = openSync(`/proc/${pid}/mem`, 'r')
    attempt(() => readSync(fd, bytes, 0, length, address))
    closeSync(fd)
  })
  return bytes
}

const upTo = (count: bigint): number[] => [...Array(Math.min(Number(count), MOST_DESCRIPTORS)).keys()]

/** The descriptors that a blocked call waits to read from. */
function awaited(pid: number, call: Call, first: bigint, second: bigint): number[] {
  switch (call) {
    case 'read':
      return [Number(first)]
    case 'poll': {
      const list = memoryOf(pid, first, upTo(second).length * POLLFD_BYTES)
      return upTo(second)
        .filter((index) => list.readInt16LE(index * POLLFD_BYTES + 4) & READABLE)
        .map((index) => list.readInt32LE(index * POLLFD_BYTES))
    }
    case 'select': {
      const set = memoryOf(pid, second, Math.ceil(upTo(first).length / 8))
      return upTo(first).filter((fd) => set.readUInt8(fd >> 3) & (1 << (fd & 7)))
    }
    case 'epoll':
      return [...(readProc(`${pid}/fdinfo/${first}`) ?? '').matchAll(/^tfd:\s*(\d+) events:\s*(\w+)/gm)]
        .filter(([, , events]) => Number(`0x${events}`) & READABLE)
        .map(([, fd]) => Number(fd))
  }
}

function threadInputState(
  calls: Record<Call, number[]>,
  device: string,
  pid: number,
  tid: number,
): InputState | 'busy' {
  const line = readProc(`${pid}/task/${tid}/syscall`)
  // It is hidden for a setuid program such as sudo.
  if (line === undefined) return linuxStat(tid) ? 'unknown' : 'none'
  if (line.startsWith('running')) return 'busy'
  const [number, first = '0', second = '0'] = line.trim().split(' ')
  const call = (Object.keys(calls) as Call[]).find((name) => calls[name].includes(Number(number)))
  if (!call) return 'none'
  const files = awaited(pid, call, BigInt(first), BigInt(second)).map((fd) => fileOf(pid, fd))
  // In the sandbox, a program that opens its terminal by name finds it at /dev/console.
  if (![device, '/dev/tty', '/dev/console'].some((name) => files.includes(name))) return 'none'
  return tid === pid && files.length === 1 ? 'reading' : 'listening'
}

/** Returns a function that looks at the session of `leader`, whose terminal is `device`. */
export function watchInputState(leader: number, device: string | undefined): () => InputState {
  const calls = process.platform === 'linux' ? CALLS[process.arch] : undefined
  if (!calls || !device) return () => 'unknown'
  // No process can join a session, so each of the others is looked at once.
  let outsiders = new Set<number>()
  return () => {
    const pids = idsIn('/proc')
    outsiders = new Set(pids.filter((pid) => outsiders.has(pid) || linuxStat(pid)?.session !== leader))
    const seen = pids
      .filter((pid) => !outsiders.has(pid))
      .flatMap((pid) => idsIn(`/proc/${pid}/task`).map((tid) => threadInputState(calls, device, pid, tid)))
    if (seen.includes('reading')) return seen.includes('busy') ? 'listening' : 'reading'
    if (seen.includes('busy')) return 'none'
    return (['listening', 'unknown'] as const).find((kind) => seen.includes(kind)) ?? 'none'
  }
}

/** A wrong yes costs the model one step, as the command runs on; a wrong no costs the user up to a minute. */
export function looksWaiting(inputState: InputState, quietMs: number, lineIsOpen: boolean): boolean {
  if (inputState === 'reading') return lineIsOpen || quietMs >= 1000
  if (inputState === 'listening') return quietMs >= (lineIsOpen ? 1000 : 5000)
  return inputState === 'unknown' && lineIsOpen && quietMs >= 3000
}
