// The sandbox runtime keeps one configuration, reads the working folder and takes over signals, all for a whole
// process. So each command gets a host process of its own, which also runs its proxy and tidies up if we crash.
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { unpacked } from '../../base/file-names'
import type { Variables } from '../environment'
import { sendSignal } from '../processes'
import { within } from '../../base/waiting'
import type { Claim } from './claims'
import type { HostReply, HostRequest, WrapRequest } from './host-process'
import hostFile from './host-process?modulePath'

export interface Host {
  /** Shell lines that run the given ones in the sandbox. Rejects with the cause. */
  wrap(request: WrapRequest): Promise<string[]>
  /** What the sandbox has seen attempted against its rules. */
  violations(): Promise<string[]>
  /** Ends the process, and returns the violations. */
  close(): Promise<string[]>
}

const CLOSE_MS = 5000

export const runtimePath = (): string =>
  unpacked(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime'))

export function startHost(claim: Claim, env: Variables): Host {
  const args = [hostFile, pathToFileURL(runtimePath()).href, JSON.stringify(claim)]
  // The host is detached, so that Ctrl-C at our terminal leaves it to clean up, and its bridge shares its group.
  const child = spawn(process.execPath, args, {
    cwd: claim.scratch,
    env: { ...env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1', TMPDIR: claim.scratch },
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  let stderr = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-4000)))
  const exited = new Promise<HostReply>((resolve) => {
    child.on('error', ({ message }) => resolve({ error: message }))
    child.on('exit', () => {
      if (child.pid) sendSignal(-child.pid, 'SIGKILL')
      resolve({ error: /^\w*Error\b.*/m.exec(stderr)?.[0] ?? 'its host process ended' })
    })
  })

  function ask(request: HostRequest): Promise<HostReply> {
    child.send(request, () => {})
    return Promise.race([exited, new Promise<HostReply>((resolve) => child.once('message', resolve))])
  }

  const violations = async (): Promise<string[]> => (await within(ask('report'), CLOSE_MS))?.violations ?? []

  return {
    violations,
    async wrap(request) {
      const { wrapped, error } = await ask(request)
      if (!wrapped) throw new Error(error)
      return wrapped
    },
    async close() {
      const seen = await violations()
      if (child.connected) child.disconnect()
      if (!(await within(exited, CLOSE_MS))) child.kill('SIGKILL')
      await exited
      return seen
    },
  }
}
