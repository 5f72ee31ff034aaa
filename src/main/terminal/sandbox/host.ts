// The sandbox runtime keeps one configuration, reads the working folder and takes over signals, all for a whole
// process. So each command gets a host process of its own, which also runs its proxy and tidies up if we crash.
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import type * as Runtime from '@anthropic-ai/sandbox-runtime'
import { unpacked } from '../../base/file-names'
import type { Variables } from '../environment'
import { sendSignal } from '../processes'
import { within } from '../../base/waiting'
import { release, type Claim } from './claims'

interface Order {
  config: Runtime.SandboxRuntimeConfig
  /** Shell lines to wrap. */
  lines: string[]
}

interface Reply {
  wrapped?: string[]
  error?: string
  violations?: string[]
}

export interface Host {
  /** Shell lines that run the given ones in the sandbox. Rejects with the cause. */
  wrap(order: Order): Promise<string[]>
  /** What the sandbox has seen attempted against its rules. */
  violations(): Promise<string[]>
  /** Ends it, and returns the violations. */
  close(): Promise<string[]>
}

const CLOSE_MS = 5000

export const runtimePath = (): string =>
  unpacked(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime'))

/** The host's program. It runs from its source text, so it may use nothing but its parameters and globals. */
function serve({ SandboxManager: manager }: typeof Runtime, tidy: () => void): void {
  const violations = new Set<string>()
  const reply = (message: Reply) => process.send?.(message, () => {})
  const leave = () =>
    void manager.reset().finally(() => {
      tidy()
      process.exit()
    })

  async function wrap({ config, lines }: Order): Promise<string[]> {
    await manager.initialize(config, undefined, true)
    manager.getSandboxViolationStore().subscribe((events) => {
      for (const { line } of events) if (violations.size < 5000) violations.add(line)
    })
    const wrapped = []
    for (const line of lines) wrapped.push(await manager.wrapWithSandbox(line))
    return wrapped
  }

  process.on('message', (order: Order | 'report') => {
    // After the events that arrived along with this message.
    if (order === 'report') setImmediate(() => reply({ violations: [...violations] }))
    else
      wrap(order).then(
        (wrapped) => reply({ wrapped }),
        (error: Error) => reply({ error: error.message }),
      )
  })
  if (process.connected) process.on('disconnect', leave)
  else leave()
}

export function startHost(claim: Claim, env: Variables): Host {
  const program = `
    import * as fs from 'node:fs'
    import * as runtime from ${JSON.stringify(pathToFileURL(runtimePath()))}
    ;(${serve.toString()})(runtime, () => (${release.toString()})(fs, ${JSON.stringify(claim)}))`
  // Detached, so that Ctrl-C at our own terminal leaves it to tidy up, and so that its bridge shares its group.
  const child = spawn(process.execPath, ['--input-type=module', '--eval', program], {
    cwd: claim.scratch,
    env: { ...env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1', TMPDIR: claim.scratch },
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  let complaint = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-4000)))
  const gone = new Promise<Reply>((resolve) => {
    child.on('error', ({ message }) => resolve({ error: message }))
    child.on('exit', () => {
      if (child.pid) sendSignal(-child.pid, 'SIGKILL')
      resolve({ error: /^\w*Error\b.*/m.exec(complaint)?.[0] ?? 'its host process ended' })
    })
  })

  function ask(order: Order | 'report'): Promise<Reply> {
    child.send(order, () => {})
    return Promise.race([gone, new Promise<Reply>((resolve) => child.once('message', resolve))])
  }

  const violations = async (): Promise<string[]> => (await within(ask('report'), CLOSE_MS))?.violations ?? []

  return {
    violations,
    async wrap(order) {
      const { wrapped, error } = await ask(order)
      if (!wrapped) throw new Error(error)
      return wrapped
    },
    async close() {
      const seen = await violations()
      if (child.connected) child.disconnect()
      if (!(await within(gone, CLOSE_MS))) child.kill('SIGKILL')
      await gone
      return seen
    },
  }
}
