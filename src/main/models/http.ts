// The app's way onto the network: proxy variables, extra and system certificates, and no timeout on a slow answer.
import { readFileSync } from 'node:fs'
import type { Agent, IncomingMessage, request as httpRequest } from 'node:http'
import type { LookupFunction } from 'node:net'
import { Readable } from 'node:stream'
import type { SecureContext } from 'node:tls'
import type { Dispatcher } from 'undici'
import { codeOf } from '@shared/errors'
import type { Route } from '../api/system'

export const isLoopback = (address: string | URL): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(address).hostname)

/** Read here, since Electron may ignore the variable. Like Node, it goes on without a file that cannot be read. */
function extraCertificates(): string[] {
  try {
    return [readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? '', 'utf8')]
  } catch {
    return []
  }
}

async function trustedCertificates(): Promise<SecureContext> {
  const tls = await import('node:tls')
  const ca = [...tls.rootCertificates, ...(tls.getCACertificates?.('system') ?? []), ...extraCertificates()]
  return tls.createSecureContext({ ca: [...new Set(ca)] })
}

/** Like curl, it takes `host:port` for an HTTP proxy. */
function proxyIn(name: string): string {
  const value = (process.env[name] || process.env[name.toUpperCase()] || '').trim()
  return !value || value.includes('://') ? value : `http://${value}`
}

async function createDispatcher(isLocal: boolean, isSecure: boolean, lookup?: LookupFunction): Promise<Dispatcher> {
  const undici = await import('undici')
  // Reading the certificates is slow, and a local server in plain HTTP needs none.
  const tls = isSecure || !isLocal ? { secureContext: await trustedCertificates() } : {}
  // A local model may read a long prompt for many minutes before its first byte.
  const options = { headersTimeout: 0, bodyTimeout: 0, connect: { ...tls, lookup } }
  if (isLocal) return new undici.Agent(options)
  const proxies = { httpProxy: proxyIn('http_proxy'), httpsProxy: proxyIn('https_proxy') }
  return new undici.EnvHttpProxyAgent({ ...options, ...proxies, requestTls: tls, proxyTls: tls })
}

let local: Promise<{ request: typeof httpRequest; agent: Agent }> | undefined

async function send(url: URL, init: RequestInit, body?: string | Buffer): Promise<IncomingMessage> {
  local ??= import('node:http').then(({ request, Agent }) => ({ request, agent: new Agent({ keepAlive: true }) }))
  const { agent, ...http } = await local
  const { method, signal } = init
  const headers = Object.fromEntries(new Headers(init.headers))
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method, headers, agent, signal: signal ?? undefined })
    function fail(cause: Error): void {
      if (signal?.aborted) reject(signal.reason as Error)
      // The server closed an idle connection just as it was taken up again.
      else if (request.reusedSocket && !isAnswered && codeOf(cause) === 'ECONNRESET') resolve(send(url, init, body))
      else reject(new TypeError('fetch failed', { cause }))
    }
    let isAnswered = false
    request.on('response', (answer) => ((isAnswered = true), resolve(answer)))
    request.on('error', fail).end(body)
  })
}

/** Loading undici would slow every start, and a request to a local model needs nothing of it. */
async function plainFetch(url: URL, init: RequestInit, body?: string | Buffer): Promise<Response> {
  const answer = await send(url, init, body)
  const { statusCode: status = 0, headersDistinct } = answer
  const stream = [204, 205, 304].includes(status) ? void answer.resume() : (Readable.toWeb(answer) as ReadableStream)
  const pairs = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(', '),
  ])
  return new Response(stream, { status, statusText: answer.statusMessage, headers: pairs })
}

async function fetchThrough(dispatcher: Dispatcher, url: URL, init?: RequestInit): Promise<Response> {
  const undici = await import('undici')
  // The package and Node declare the same standard types twice.
  const options = { ...init, dispatcher } as Parameters<typeof undici.fetch>[1]
  return undici.fetch(url, options) as unknown as Promise<Response>
}

const dispatchers = new Map<string, Promise<Dispatcher>>()

/** Takes an address, not a `Request`. This machine is never reached through a proxy, which would mean another one. */
export const httpFetch: typeof fetch = async (input, init) => {
  const url = new URL(input as string | URL)
  const isLocal = isLoopback(url)
  const body = init?.body ?? undefined
  const isSimple =
    init?.redirect === 'manual' && (body === undefined || typeof body === 'string' || Buffer.isBuffer(body))
  if (isLocal && url.protocol === 'http:' && isSimple) return plainFetch(url, init, body)
  const route = isLocal ? url.protocol : 'remote'
  const dispatcher = dispatchers.get(route) ?? createDispatcher(isLocal, url.protocol === 'https:')
  dispatchers.set(route, dispatcher)
  return fetchThrough(await dispatcher, url, init)
}

const lookupAmong =
  (addresses: string[]): LookupFunction =>
  (hostname, { all }, answer) => {
    const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }))
    const [first] = found
    process.nextTick(() => {
      if (first) answer(null, all ? found : first.address, first.family)
      else answer(new Error(`the name ${hostname} was not found`), [])
    })
  }

/** On a connection of its own, since one that is kept open may lead to another address. */
export async function routedFetch(url: URL, init: RequestInit, { addresses, isDirect }: Route): Promise<Response> {
  const dispatcher = await createDispatcher(isDirect, url.protocol === 'https:', lookupAmong(addresses))
  try {
    return await fetchThrough(dispatcher, url, init)
  } finally {
    // It closes once the body has been read.
    void dispatcher.close()
  }
}
