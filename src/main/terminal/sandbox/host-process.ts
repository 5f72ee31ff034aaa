// The program of a sandbox's host process. Its arguments are the runtime's file URL and the claim, as JSON.
import type * as Runtime from '@anthropic-ai/sandbox-runtime'
import { releaseClaim, type Claim } from './claims'

export interface WrapRequest {
  config: Runtime.SandboxRuntimeConfig
  /** Shell lines to wrap. */
  lines: string[]
}

export type HostRequest = WrapRequest | 'report'

export interface HostReply {
  wrapped?: string[]
  error?: string
  violations?: string[]
}

const MAX_VIOLATIONS = 5000

const [runtimeUrl = '', claim = ''] = process.argv.slice(2)
// The runtime finds its programs beside its own file, so a packaged app must load it from outside the archive.
const { SandboxManager: manager } = (await import(runtimeUrl)) as typeof Runtime
const violations = new Set<string>()

const reply = (message: HostReply) => process.send?.(message, () => {})

async function wrap({ config, lines }: WrapRequest): Promise<string[]> {
  await manager.initialize(config, undefined, true)
  manager.getSandboxViolationStore().subscribe((events) => {
    for (const { line } of events) if (violations.size < MAX_VIOLATIONS) violations.add(line)
  })
  const wrapped = []
  for (const line of lines) wrapped.push(await manager.wrapWithSandbox(line))
  return wrapped
}

function cleanUpAndExit(): void {
  void manager.reset().finally(() => {
    releaseClaim(JSON.parse(claim) as Claim)
    process.exit()
  })
}

process.on('message', (request: HostRequest) => {
  // A report waits for the events that arrived along with its request.
  if (request === 'report') setImmediate(() => reply({ violations: [...violations] }))
  else
    wrap(request).then(
      (wrapped) => reply({ wrapped }),
      (error: Error) => reply({ error: error.message }),
    )
})
if (process.connected) process.on('disconnect', cleanUpAndExit)
else cleanUpAndExit()
