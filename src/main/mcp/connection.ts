// One run of a server, through the protocol's SDK. Loaded on first use.
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type CallToolResult,
  type Tool as ListedTool,
  type Transport,
} from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { messageOf, UserError } from '@shared/errors'
import type { McpServerSettings } from '@shared/settings'
import { version } from '../../../package.json'
import type { Shelter } from '../terminal/shelter'
import type { Log } from './log'
import { expand } from './variables'

const CALL_SECONDS = 120
/** Timers overflow beyond this. */
const LONGEST_MS = 2 ** 31 - 1
const GOODBYE_MS = 500

export interface Connection {
  start(): Promise<void>
  list(): Promise<ListedTool[]>
  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>
  close(): Promise<void>
}

interface Options {
  settings: McpServerSettings
  root: string
  shelter: Shelter
  log: Log
  onToolsChanged: () => void
  onLost: (error: unknown) => void
}

interface Link {
  transport: Transport
  end(): Promise<unknown>
}

const explained = (error: unknown): unknown =>
  error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed ? new UserError('mcp.ended') : error

function overStdio(command: string, { args, env, cwd = '.' }: McpServerSettings, options: Options): Link {
  const { root, shelter, log } = options
  const folder = resolve(root, cwd)
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError('mcp.noFolder')
  // With a PATH of its own, the server's entry says where to look.
  const program = env.PATH ? command : shelter.find(command, folder)
  if (!program) throw new UserError('mcp.noProgram', { command: options.settings.command ?? '' })
  const transport = new StdioClientTransport({
    command: program,
    args,
    cwd: folder,
    env: { ...shelter.env, ...env },
    stderr: 'pipe',
  })
  if (transport.stderr instanceof Readable) createInterface(transport.stderr).on('line', log.add)
  return { transport, end: () => shelter.end(transport.pid ?? undefined) }
}

function overHttp({ url = '', headers }: McpServerSettings): Link {
  const address = URL.parse(url)
  if (!address || !/^https?:$/.test(address.protocol)) throw new UserError('mcp.noTarget')
  const transport = new StreamableHTTPClientTransport(address, { requestInit: { headers } })
  return { transport, end: () => Promise.race([transport.terminateSession().catch(() => {}), sleep(GOODBYE_MS)]) }
}

export function createConnection(options: Options): Connection {
  const { shelter, log, onToolsChanged, onLost } = options
  // The shelter hides the keys of model providers, which an entry may still ask for by name.
  const settings = expand(options.settings, { ...process.env, ...shelter.env })
  log.hide(settings.secrets)
  const link = settings.command ? overStdio(settings.command, settings, options) : overHttp(settings)
  const seconds = settings.timeout ?? CALL_SECONDS

  const client = new Client({ name: 'outrigger', version })
  client.onerror = (error) => log.add(messageOf(error))
  client.setNotificationHandler('notifications/tools/list_changed', onToolsChanged)
  client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
    log.add(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}`),
  )

  return {
    async start() {
      await client.connect(link.transport).catch((error: unknown) => {
        throw explained(error)
      })
      // Not earlier: a refused start closes too, and has a better cause.
      client.onclose = () => onLost(new UserError('mcp.ended'))
    },
    list: async () => (client.getServerCapabilities()?.tools ? (await client.listTools()).tools : []),
    async call(name, args, signal) {
      try {
        const timeout = Math.min(seconds * 1000, LONGEST_MS)
        return await client.callTool({ name, arguments: args }, { signal, timeout })
      } catch (error) {
        signal.throwIfAborted()
        if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
          throw new UserError('mcp.callTimeout', { seconds })
        // Anything but the server's own refusal may mean a lost session, so the next call makes a new one.
        if (!(error instanceof ProtocolError)) onLost(error)
        throw explained(error)
      }
    },
    async close() {
      await link.end()
      await client.close()
    },
  }
}
