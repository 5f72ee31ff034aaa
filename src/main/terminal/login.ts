import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { homedir, userInfo } from 'node:os'
import type { Variables } from './environment'
import { sendSignal } from './processes'
import { within } from '../base/waiting'

const GRACE_MS = 500

function loginShell(): string {
  try {
    return process.env.SHELL || userInfo().shell || '/bin/sh'
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return '/bin/sh'
  }
}

function parse(listing: string): Variables {
  const pairs = listing.split('\0').filter((pair) => pair.indexOf('=') > 0)
  return Object.fromEntries(pairs.map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]))
}

/** The variables of the user's login shell, or none if it fails, outlasts `limitMs` or is aborted. */
export async function loginVariables(limitMs: number, signal: AbortSignal): Promise<Variables> {
  if (process.platform === 'win32' || signal.aborted) return {}
  // Start-up files print what they like, so the listing stands between two marks.
  const mark = randomUUID()
  const program = loginShell()
  const flags = /\bt?csh$/.test(program) ? ['-ic'] : ['-i', '-l', '-c']
  // Detached, or an interactive shell would take over the terminal that we were started from. At home, so that no
  // hook such as direnv meets a project.
  const child = spawn(program, [...flags, `printf ${mark}; /usr/bin/env -0; printf ${mark}`], {
    cwd: homedir(),
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const exited = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()))
  const listing = new Promise<string | undefined>((resolve) => {
    let text = ''
    child.on('error', () => resolve(undefined)).on('close', () => resolve(undefined))
    child.stdout.setEncoding('utf8').on('data', (more: string) => {
      text += more
      const parts = text.split(mark)
      if (parts.length > 2) resolve(parts[1])
      else if (parts.length === 1) text = text.slice(-mark.length)
    })
  })
  const found = await within(listing, limitMs, signal)
  // An agent that a start-up file left running may hold the pipe. It is the user's, and stays.
  child.stdout.destroy()
  if (found !== undefined) {
    void within(exited, GRACE_MS).then(() => child.kill('SIGKILL'))
    return parse(found)
  }
  if (child.pid) {
    sendSignal(-child.pid, 'SIGHUP')
    await within(exited, GRACE_MS)
    sendSignal(-child.pid, 'SIGKILL')
  }
  return {}
}
