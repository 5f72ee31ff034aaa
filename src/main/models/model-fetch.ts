// Requests to a model's server. They have the shape of `fetch`, which the providers' SDKs need, but not a browser's
// rules: those block ports that local servers use, and keep copies of each body, which holds a whole conversation.
import { addAbortListener } from 'node:events'
import http, { type IncomingMessage } from 'node:http'
import { Readable } from 'node:stream'
import { readVariable } from '../settings/variables'
import { httpFetch, proxyFor, trustedCertificates } from './network'

/** A connection may take this long to open, and stays open this long for the next request. An answer has no limit. */
const AGENT_OPTIONS = { keepAlive: true, timeout: 10_000 }
const BODILESS_STATUSES = [204, 205, 304]

const agents = new Map<string, Promise<http.Agent>>()

async function createAgent(protocol: string): Promise<http.Agent> {
  if (protocol === 'http:') return new http.Agent(AGENT_OPTIONS)
  const https = await import('node:https')
  return new https.Agent({ ...AGENT_OPTIONS, secureContext: await trustedCertificates() })
}

/** The login profile may be read after the first request, so an agent is kept for the certificates that it was made with. */
function agentFor({ protocol }: URL): Promise<http.Agent> {
  const key = `${protocol} ${readVariable('NODE_EXTRA_CA_CERTS')}`
  const agent = agents.get(key) ?? createAgent(protocol)
  agents.set(key, agent)
  return agent
}

function responseOf(answer: IncomingMessage): Response {
  const { statusCode: status = 0, statusMessage = '', headers } = answer
  const sent = BODILESS_STATUSES.includes(status) ? void answer.resume() : (Readable.toWeb(answer) as ReadableStream)
  // Some gateways compress an answer although they were asked not to.
  const body = headers['content-encoding'] === 'gzip' ? sent?.pipeThrough(new DecompressionStream('gzip')) : sent
  const fields = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)])
  // A server may word its status in any language, and `Response` throws at such a text.
  return new Response(body, {
    status,
    statusText: /^[ -~]*$/.test(statusMessage) ? statusMessage : '',
    headers: fields,
  })
}

async function fetchDirectly(url: URL, { method, headers, body, signal }: RequestInit): Promise<Response> {
  const agent = await agentFor(url)
  signal?.throwIfAborted()
  const request = http.request(url, {
    agent,
    method,
    headers: { 'user-agent': 'outrigger', 'accept-encoding': 'identity', ...Object.fromEntries(new Headers(headers)) },
  })
  const { promise, resolve, reject } = Promise.withResolvers<IncomingMessage>()
  let answer: IncomingMessage | undefined
  request.on('response', (message) => resolve((answer = message)))
  // The SDKs know a server that cannot be reached by this error.
  request.on('error', (cause) => reject(signal?.aborted ? cause : new TypeError('fetch failed', { cause })))
  request.on('timeout', () => {
    if (request.socket?.connecting) request.destroy(Object.assign(new Error('no connection'), { code: 'ETIMEDOUT' }))
  })
  // Node's own `signal` would hide the reason from whoever reads the body.
  const listener = signal && addAbortListener(signal, () => (answer ?? request).destroy(signal.reason as Error))
  request.on('close', () => listener?.[Symbol.dispose]())
  request.end(body instanceof ArrayBuffer ? Buffer.from(body) : body)
  return responseOf(await promise)
}

/** A proxy's failure, which must not be blamed on the server behind it. */
class ProxyError extends Error {
  override name = 'ProxyError'
}

function proxyErrorOf(error: unknown, proxy: URL, url: URL): ProxyError | undefined {
  if (!(error instanceof Error)) return undefined
  const status = /^Proxy response \((\d+)\)/.exec(error.message)?.[1]
  if (status) return new ProxyError(`${proxy.host}: HTTP ${status}`)
  if (error.cause) return proxyErrorOf(error.cause, proxy, url)
  // NO_PROXY may have applied, so only the address that failed tells. A name with several addresses has an error for each.
  const failed: unknown = error instanceof AggregateError ? error.errors[0] : error
  const { code, port, hostname } = failed as { code?: string; port?: number; hostname?: string }
  const isProxy = hostname === proxy.hostname || (String(port) === proxy.port && proxy.port !== url.port)
  return isProxy ? new ProxyError(`${proxy.host}: ${code}`) : undefined
}

/**
 * Follows no redirect, which could carry the key to another host. Where no proxy is set, Node's own client sends the
 * request: undici parses HTTP in WebAssembly, and compiling that adds a fifth to a start.
 */
export const modelFetch: typeof fetch = async (input, init = {}) => {
  const url = new URL(input as string | URL)
  const proxy = proxyFor(url)
  if (!proxy) return fetchDirectly(url, init)
  return httpFetch(url, { ...init, redirect: 'manual' }).catch((error: unknown) => {
    const cause = proxyErrorOf(error, proxy, url)
    throw cause ? new TypeError('fetch failed', { cause }) : error
  })
}
