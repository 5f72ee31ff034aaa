// One server's life: started on first use, and again by the next call after it has died.
import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/client'
import type { McpStatus } from '@shared/channels/mcp'
import { messageOf, UserError } from '@shared/errors'
import { phrase, inEnglish, type Phrase } from '@shared/i18n'
import type { McpServerSettings } from '@shared/settings'
import { startOf } from '../api/limits'
import { ToolError } from '../api/tool'
import type { Shelter } from '../terminal/shelter'
import { until } from '../base/waiting'
import type { Connection } from './connection'
import { createLog } from './log'
import { toolNameOf } from './names'

/** After a start that hung, nobody is made to wait again for this long. */
const REST_MS = 5 * 60_000
const MAX_CAUSE_BYTES = 2000

interface Options {
  name: string
  settings: McpServerSettings
  root: string
  shelter: () => Promise<Shelter>
  startSeconds: number
}

export interface Server extends Pick<Options, 'name' | 'settings'> {
  status(): McpStatus
  /** Starts it only if it has never listed them. */
  tools(signal: AbortSignal): Promise<ListedTool[]>
  call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>
  restart(): Promise<void>
  /** Ends it for good. */
  retire(): Promise<void>
}

export function createServer({ name, settings, root, shelter, startSeconds }: Options): Server {
  const log = createLog()
  let state: McpStatus['state'] = settings.disabled ? 'disabled' : 'idle'
  let problem: Phrase | undefined
  let listed: ListedTool[] | undefined
  let run: { ready: Promise<Connection>; over: AbortController } | undefined
  let closing: Promise<unknown> = Promise.resolve()
  let restsUntil = 0
  let isRetired = false

  function causeOf(error: unknown): Phrase {
    if (error instanceof UserError) return error.phrase
    const inner = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : ''
    const cause = startOf(log.redact(messageOf(error) + inner), MAX_CAUSE_BYTES).replace(/[.\s]+$/, '')
    return phrase('mcp.cause', { cause })
  }

  function stop(): void {
    run?.over.abort(new UserError('mcp.stopped'))
    run = undefined
  }

  async function start(over: AbortController): Promise<Connection> {
    const { signal } = over
    function onLost(error: unknown): void {
      if (signal.aborted) return
      ;[state, problem, run] = ['failed', causeOf(error), undefined]
      log.add(inEnglish(problem))
      over.abort(error)
    }
    ;[state, problem] = ['connecting', undefined]
    const timer = setTimeout(() => {
      restsUntil = Date.now() + REST_MS
      onLost(new UserError('mcp.startTimeout', { seconds: startSeconds }))
    }, startSeconds * 1000)
    try {
      // The last run may hold a port or a lock that this one needs.
      const [sdk, sheltered] = await until(signal, Promise.all([import('./connection'), shelter(), closing]))
      signal.throwIfAborted()
      const connection = sdk.createConnection({
        settings,
        root,
        log,
        onLost,
        shelter: sheltered,
        onToolsChanged: () => void list().catch((error: unknown) => log.add(messageOf(error))),
      })
      const list = async (): Promise<void> => {
        listed = [...new Map((await connection.list()).map((tool) => [tool.name, tool])).values()]
      }
      signal.addEventListener('abort', () => void (closing = Promise.allSettled([closing, connection.close()])))
      await until(signal, connection.start().then(list))
      signal.throwIfAborted()
      state = 'connected'
      return connection
    } catch (error) {
      onLost(error)
      throw error
    } finally {
      clearTimeout(timer)
    }
  }

  function connected(): Promise<Connection> {
    if (isRetired) throw new UserError('mcp.retired')
    if (Date.now() < restsUntil) throw new UserError('mcp.startTimeout', { seconds: startSeconds })
    if (!run) {
      const over = new AbortController()
      run = { over, ready: start(over) }
    }
    return run.ready
  }

  async function use<Value>(signal: AbortSignal, work: (connection: Connection) => Value): Promise<Awaited<Value>> {
    try {
      return await work(await until(signal, connected()))
    } catch (error) {
      signal.throwIfAborted()
      const lastWords =
        state === 'failed' ? `\nIts log ends:\n${startOf(log.lines.slice(-6).join('\n'), MAX_CAUSE_BYTES)}` : ''
      throw new ToolError(`MCP server ${name}: ${inEnglish(causeOf(error)).replace(/\.$/, '')}`, {
        advice: `Try another way, or tell the user.${lastWords}`,
      })
    }
  }

  return {
    name,
    settings,
    status: () => ({
      name,
      state,
      problem,
      log: [...log.lines],
      tools: (listed ?? []).map((tool) => ({
        name: toolNameOf(name, tool.name),
        label: log.redact(tool.title ?? tool.name),
        description: log.redact(tool.description ?? ''),
      })),
    }),
    tools: async (signal) => listed ?? (await use(signal, () => listed ?? [])),
    call: (tool, args, signal) => use(signal, (connection) => connection.call(tool, args, signal)),
    async restart() {
      stop()
      restsUntil = 0
      // The status says what went wrong.
      await connected().catch(() => {})
    },
    async retire() {
      isRetired = true
      stop()
      await closing
    },
  }
}
