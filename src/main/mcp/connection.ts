// One run of a server, through the protocol's SDK. This file is loaded on first use.
import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, resolve, sep } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
  type Progress,
  type Tool as ListedTool,
  type Transport,
} from '@modelcontextprotocol/client'
import { messageOf, UserError } from '@shared/errors'
import type { McpServerSettings } from '@shared/settings'
import { version } from '../../../package.json'
import { isObject, mapValues } from '../settings/file'
import { allVariables } from '../settings/variables'
import type { ChildEnvironment } from '../terminal/environment'
import { serverFetch } from './http'
import type { Account } from './oauth/account'
import { withTokens } from './oauth/requests'
import { createStdioTransport } from './stdio'

/** Fills in `${NAME}`, `${NAME:-default}` and the variables of editors. `secrets` are the values that must not be shown. */
function expandVariables(
  settings: McpServerSettings,
  variables: NodeJS.ProcessEnv,
  root: string,
): McpServerSettings & { secrets: string[] } {
  const secrets: string[] = []
  const places = new Map([
    ['workspaceFolder', root],
    ['workspaceFolderBasename', basename(root)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ])
  const fill = (text: string): string =>
    text.replace(
      /\$\{(?:env:)?([A-Za-z_]\w*|\/|input:[^}]*)(?::-([^}]*))?\}/g,
      (whole, name: string, fallback?: string) => {
        const place = places.get(name)
        if (place !== undefined) return place
        if (name.startsWith('input:')) throw new UserError('mcp.bad.placeholder', { name: whole })
        const set = Object.hasOwn(variables, name) ? variables[name] : undefined
        const value = set || (fallback ?? set)
        if (value === undefined) throw new UserError('mcp.unsetVariable', { name })
        secrets.push(value)
        return value
      },
    )
  const fillAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]))

  const fillDeep = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fillDeep)
    if (isObject(value)) return mapValues(value, fillDeep)
    return typeof value === 'string' ? fill(value) : value
  }

  const { command, cwd, url } = settings
  const env = fillAll(settings.env)
  const headers = fillAll(settings.headers)
  // A server may print a token without the word before it, and the log goes line by line.
  secrets.push(
    ...Object.values(env).flatMap((value) => value.split(/\r?\n/)),
    ...Object.values(headers).flatMap((value) => [value, ...value.split(/\s+/).slice(1)]),
  )
  return {
    ...settings,
    env,
    headers,
    secrets,
    command: command && fill(command),
    args: settings.args.map(fill),
    cwd: cwd && fill(cwd),
    url: url && fill(url),
    oauth: fillDeep(settings.oauth) as McpServerSettings['oauth'],
  }
}

/** A child's environment lacks the keys of model providers, which an entry may still ask for by name. */
export const filledSettings = ({ settings, environment, root }: Pick<Options, 'settings' | 'environment' | 'root'>) =>
  expandVariables(settings, { ...allVariables(), ...environment.env }, root)

const CALL_SECONDS = 120
/** Timers overflow beyond this. */
const LONGEST_MS = 2 ** 31 - 1
const END_SESSION_MS = 500

export interface CallOptions {
  signal: AbortSignal
  onProgress: (progress: Progress) => void
}

export interface Connection {
  start(): Promise<void>
  list(): Promise<ListedTool[]>
  instructions(): string | undefined
  call(name: string, args: Record<string, unknown>, options: CallOptions): Promise<CallToolResult>
  close(): Promise<void>
}

interface Options {
  settings: McpServerSettings
  root: string
  environment: ChildEnvironment
  log: { add: (text: string) => void; hide(secrets: string[]): void }
  account?: Account
  onToolsChanged: () => void
  onLost: (error: unknown) => void
}

interface ServerTransport {
  transport: Transport
  end(): Promise<unknown>
}

const explainClosed = (error: unknown): unknown =>
  error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed ? new UserError('mcp.ended') : error

function overStdio(given: string, settings: McpServerSettings, options: Options): ServerTransport {
  const { root, environment, log } = options
  const { localise } = environment
  const command = localise(given)
  const env = Object.fromEntries(Object.entries(settings.env).map(([name, value]) => [name, localise(value)]))
  const folder = resolve(root, localise(settings.cwd ?? '.'))
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError('mcp.noFolder')
  // With a PATH of its own, the server's entry says where to look.
  const program = env.PATH ? command : environment.find(command, folder)
  if (!program) throw new UserError('mcp.noProgram', { command: options.settings.command ?? '' })
  const started = environment.invoke({ program, args: settings.args.map(localise) })
  const transport = createStdioTransport({ ...started, cwd: folder, env: { ...environment.env, ...env }, log: log.add })
  return { transport, end: () => environment.end(transport.pid) }
}

function overHttp(settings: McpServerSettings, { account }: Options): ServerTransport {
  const { url = '', headers } = settings
  const address = URL.parse(url)
  if (!address || !/^https?:$/.test(address.protocol)) throw new UserError('mcp.noTarget')
  const fetch = account ? withTokens(account.targetOf(settings), serverFetch, account.refuse) : serverFetch
  const transport = new StreamableHTTPClientTransport(address, { requestInit: { headers }, fetch })
  return { transport, end: () => Promise.race([transport.terminateSession().catch(() => {}), sleep(END_SESSION_MS)]) }
}

/** A server that speaks only the 2026-07-28 revision answers `initialize` with an error. */
const refusesHandshake = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404, 405].includes(error.status))

function createClient({ log, onToolsChanged }: Options, mode: 'legacy' | 'auto'): Client {
  const client = new Client(
    { name: 'outrigger', version },
    {
      versionNegotiation: { mode },
      // The 2026-07-28 revision tells of changes only to a client that subscribes.
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
    },
  )
  client.onerror = (error) => log.add(messageOf(error))
  // Older servers may tell of changes without having declared that they would.
  client.setNotificationHandler('notifications/tools/list_changed', onToolsChanged)
  client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
    log.add(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}`),
  )
  return client
}

export function createConnection(options: Options): Connection {
  const { log, onLost } = options
  const settings = filledSettings(options)
  log.hide(settings.secrets)
  const openChannel = (): ServerTransport =>
    settings.command ? overStdio(settings.command, settings, options) : overHttp(settings, options)
  const seconds = settings.timeout ?? CALL_SECONDS

  let channel = openChannel()
  let client = createClient(options, 'legacy')
  let isClosed = false

  /** The older handshake goes first, because many older servers end or fall silent at any other first request. */
  async function connect(): Promise<void> {
    try {
      await client.connect(channel.transport)
    } catch (error) {
      if (!refusesHandshake(error)) throw error
      await channel.end()
      if (isClosed) throw error
      channel = openChannel()
      client = createClient(options, 'auto')
      await client.connect(channel.transport)
    }
  }

  return {
    async start() {
      await connect().catch((error: unknown) => {
        throw explainClosed(error)
      })
      // This is set only now, because a refused start also closes the client, and its own error says more.
      client.onclose = () => onLost(new UserError('mcp.ended'))
    },
    list: async () =>
      client.getServerCapabilities()?.tools ? (await client.listTools(undefined, { cacheMode: 'refresh' })).tools : [],
    instructions: () => client.getInstructions(),
    async call(name, args, { signal, onProgress }) {
      try {
        const timeout = Math.min(seconds * 1000, LONGEST_MS)
        return await client.callTool(
          { name, arguments: args },
          { signal, timeout, onprogress: onProgress, resetTimeoutOnProgress: true },
        )
      } catch (error) {
        signal.throwIfAborted()
        if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
          throw new UserError('mcp.callTimeout', { seconds })
        // Anything but the server's own refusal may mean a lost session, so the next call makes a new one.
        if (!(error instanceof ProtocolError)) onLost(error)
        throw explainClosed(error)
      }
    },
    async close() {
      isClosed = true
      await channel.end()
      await client.close()
    },
  }
}
