// The app's way onto the network: proxy variables, extra and system certificates, and no timeout on a slow answer.
import { readFileSync } from 'node:fs'
import type { LookupFunction } from 'node:net'
import type { SecureContext } from 'node:tls'
import type { Dispatcher } from 'undici'
import type { Settings } from '@shared/settings'
import type { Network, Route } from '../api/system'
import { readVariable } from '../settings/variables'

export const isLoopback = (address: string | URL): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(address).hostname)

/** Electron may ignore the variable, so we read the file ourselves. As in Node, an unreadable file is skipped. */
function extraCertificates(): string[] {
  try {
    return [readFileSync(readVariable('NODE_EXTRA_CA_CERTS') ?? '', 'utf8')]
  } catch {
    return []
  }
}

export async function trustedCertificates(): Promise<SecureContext> {
  const tls = await import('node:tls')
  const ca = [...tls.rootCertificates, ...(tls.getCACertificates?.('system') ?? []), ...extraCertificates()]
  return tls.createSecureContext({ ca: [...new Set(ca)] })
}

const inEitherCase = (name: string): string => readVariable(name, name.toUpperCase()) ?? ''

/** A bare `host:port` means an HTTP proxy, as it does for curl. */
function proxyIn(name: string): string {
  const value = inEitherCase(name)
  return !value || value.includes('://') ? value : `http://${value}`
}

/** The proxy that is set for the address, whether or not NO_PROXY exempts it. Throws if that is no address itself. */
export function proxyFor(url: URL): URL | undefined {
  const proxy = (url.protocol === 'https:' && proxyIn('https_proxy')) || proxyIn('http_proxy')
  return proxy && !isLoopback(url) ? new URL(proxy) : undefined
}

async function createDispatcher(isLocal: boolean, isSecure: boolean, lookup?: LookupFunction): Promise<Dispatcher> {
  const undici = await import('./undici')
  // Reading the certificates is slow, and a local server in plain HTTP needs none.
  const tls = isSecure || !isLocal ? { secureContext: await trustedCertificates() } : {}
  // A local model may read a long prompt for many minutes before its first byte.
  const options = { headersTimeout: 0, bodyTimeout: 0, connect: { ...tls, lookup } }
  if (isLocal) return new undici.Agent(options)
  const proxies = {
    httpProxy: proxyIn('http_proxy'),
    httpsProxy: proxyIn('https_proxy'),
    noProxy: inEitherCase('no_proxy'),
  }
  return new undici.EnvHttpProxyAgent({ ...options, ...proxies, requestTls: tls, proxyTls: tls })
}

async function fetchThrough(dispatcher: Dispatcher, url: URL, init?: RequestInit): Promise<Response> {
  const { fetch } = await import('undici/lib/web/fetch/index.js')
  // The package and Node declare the same standard types twice.
  return fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>
}

const dispatchers = new Map<string, Promise<Dispatcher>>()

/** The login profile may be read after the first request, so a dispatcher is kept for the variables that it was made with. */
const ROUTE_VARIABLES = ['http_proxy', 'https_proxy', 'no_proxy', 'NODE_EXTRA_CA_CERTS']

/** Loopback bypasses the proxy, for which it would mean the proxy's machine. */
function dispatcherFor(url: URL): Promise<Dispatcher> {
  const isLocal = isLoopback(url)
  const route = [isLocal ? url.protocol : 'remote', ...ROUTE_VARIABLES.map(inEitherCase)].join(' ')
  const dispatcher = dispatchers.get(route) ?? createDispatcher(isLocal, url.protocol === 'https:')
  dispatchers.set(route, dispatcher)
  return dispatcher
}

/** The input is an address, not a `Request`. */
export const httpFetch: typeof fetch = async (input, init) => {
  const url = new URL(input as string | URL)
  return fetchThrough(await dispatcherFor(url), url, init)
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

/** Each request gets a connection of its own, since a pooled one may lead to an address that was not checked. */
export async function routedFetch(url: URL, init: RequestInit, { addresses, isDirect }: Route): Promise<Response> {
  const dispatcher = await createDispatcher(isDirect, url.protocol === 'https:', lookupAmong(addresses))
  try {
    return await fetchThrough(dispatcher, url, init)
  } finally {
    // The dispatcher closes once the body has been read.
    void dispatcher.close()
  }
}

export const networkFor = (settings: Settings): Network => ({
  async lookUp(hostname) {
    const { lookup } = await import('node:dns/promises')
    const found = await lookup(hostname, { all: true }).catch(() => [])
    return found.map(({ address }) => address)
  },
  fetch(url, request, route) {
    const init = { ...request, redirect: 'manual' as const }
    return route ? routedFetch(url, init, route) : httpFetch(url, init)
  },
  searchKey(service) {
    const variable = settings.webSearch.apiKeyEnv ?? `${service.toUpperCase()}_API_KEY`
    return { variable, value: readVariable(variable) }
  },
})
