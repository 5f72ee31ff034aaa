import { execFileSync } from 'node:child_process'
import dns from 'node:dns'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { connect, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { emptyHome } from '../../../test/support/models'

const HOST = 'model.test'

async function portOf(server: http.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return (server.address() as AddressInfo).port
}

/** A fresh module each time, so that no connection is kept. */
async function get(url: string): Promise<string> {
  vi.resetModules()
  return (await (await import('./model-fetch')).modelFetch(url)).text()
}

beforeEach(() => {
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'node_extra_ca_certs'])
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, undefined)
  // Every name is this machine, so nothing leaves it.
  const { lookup } = dns
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => lookup('127.0.0.1', ...rest))
  return () => spy.mockRestore()
})

test('honours proxies, their exceptions and extra certificates', async () => {
  const folder = emptyHome()
  const request = `req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' })
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)))
  const securePort = await portOf(https.createServer({ key, cert }, (_, response) => response.end('secure')))
  const plainPort = await portOf(http.createServer((_, response) => response.end('plain')))
  const secure = `https://${HOST}:${securePort}/`
  const plain = `http://${HOST}:${plainPort}/`
  let proxied = 0
  const proxy = http.createServer((_, response) => (proxied++, response.end('plain')))
  proxy.on('connect', ({ url }, client) => {
    proxied++
    const server = connect(url?.endsWith(`:${securePort}`) ? securePort : plainPort, '127.0.0.1')
    client.write('HTTP/1.1 200 OK\r\n\r\n')
    client
      .on('error', () => {})
      .pipe(server.on('error', () => {}))
      .pipe(client)
  })
  const proxyAddress = `127.0.0.1:${await portOf(proxy)}`

  await expect(get(secure)).rejects.toMatchObject({ cause: { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' } })
  vi.stubEnv('NODE_EXTRA_CA_CERTS', join(folder, 'cert'))
  expect([await get(secure), proxied]).toEqual(['secure', 0])
  vi.stubEnv('HTTPS_PROXY', `http://${proxyAddress}`)
  expect([await get(secure), await get(plain), proxied]).toEqual(['secure', 'plain', 1])
  vi.stubEnv('http_proxy', proxyAddress)
  expect([await get(plain), await get(`http://127.0.0.1:${plainPort}`), proxied]).toEqual(['plain', 'plain', 2])
  vi.stubEnv('NO_PROXY', `other.test,${HOST}`)
  expect([await get(secure), await get(plain), proxied]).toEqual(['secure', 'plain', 2])
})

test('takes the proxy of a login profile that is read after the first request', async () => {
  const { httpFetch } = await import('./network')
  const { setLoginVariables } = await import('../settings/variables')
  const url = `http://${HOST}:${await portOf(http.createServer((_, response) => response.end('direct')))}/`
  const proxy = http.createServer((_, response) => response.end('proxied'))
  const HTTP_PROXY = `127.0.0.1:${await portOf(proxy)}`
  const answers = []
  for (const login of [{}, { HTTP_PROXY }, { HTTP_PROXY, NO_PROXY: HOST }]) {
    setLoginVariables(login)
    answers.push(await (await httpFetch(url)).text())
  }
  expect(answers).toEqual(['direct', 'proxied', 'direct'])
})

test('a model gets a text whole and with its length, and its redirect is not followed', async () => {
  const received: object[] = []
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      received.push({ body, length: request.headers['content-length'], key: request.headers['x-key'] })
      response.writeHead(307, { location: '/elsewhere' }).end()
    })
  })
  const url = `http://127.0.0.1:${await portOf(server)}/`
  const body = 'a ü 汉 🛶'.repeat(20_000)
  const { modelFetch } = await import('./model-fetch')

  const response = await modelFetch(url, { method: 'POST', headers: { 'X-Key': 'k' }, body })

  expect(response.status).toBe(307)
  expect(received).toEqual([{ body, length: String(Buffer.byteLength(body)), key: 'k' }])
})

test('cancelling a model’s silent answer closes its connection', async () => {
  const server = http.createServer((_, response) => response.flushHeaders())
  const url = `http://127.0.0.1:${await portOf(server)}/`
  const { modelFetch } = await import('./model-fetch')
  const [[request], response] = await Promise.all([once(server, 'request'), modelFetch(url)])

  await Promise.all([response.body?.cancel(), new Promise((closed) => request.socket.on('close', closed))])

  expect(request.socket.destroyed).toBe(true)
})

test('a name and a password in a model server’s address are sent as its login', async () => {
  const port = await portOf(http.createServer((request, response) => response.end(request.headers.authorization)))
  expect(await get(`http://me:p%40ss@127.0.0.1:${port}/`)).toBe(`Basic ${btoa('me:p@ss')}`)
})

test('reads an answer that is compressed unasked, or whose status is not in English', async () => {
  const head = 'HTTP/1.1 200 成功\r\ncontent-encoding: gzip\r\nconnection: close\r\n\r\n'
  const server = http.createServer(({ socket }) => socket.end(Buffer.concat([Buffer.from(head), gzipSync('hello')])))
  expect(await get(`http://127.0.0.1:${await portOf(server)}/`)).toBe('hello')
})

test('blames the proxy, without its password, when it refuses or is down', async () => {
  const { explain } = await import('./failure')
  const baseUrl = `https://${HOST}/v1`
  const failure = () => get(baseUrl).catch((error: unknown) => explain(error, { baseUrl, fetch }).message)
  const proxy = http.createServer().on('connect', (_, client) => client.end('HTTP/1.1 407 Log in\r\n\r\n'))
  const address = `127.0.0.1:${await portOf(proxy)}`
  vi.stubEnv('HTTPS_PROXY', `http://me:hush@${address}`)
  expect(await failure()).toContain(`through the proxy (${address}: HTTP 407)`)
  proxy.close()
  expect(await failure()).toContain(`through the proxy (${address}: ECONNREFUSED)`)
})

test('a stop reaches the reader of a model’s answer with its reason, before the answer and within it', async () => {
  const server = http.createServer((request, response) => request.url === '/begun' && response.write('a'))
  const origin = `http://127.0.0.1:${await portOf(server)}`
  const { modelFetch } = await import('./model-fetch')
  const stop = new AbortController()
  const reason = new Error('stopped')
  const begun = await modelFetch(`${origin}/begun`, { signal: stop.signal })
  const waits = Promise.allSettled([begun.text(), modelFetch(`${origin}/silent`, { signal: stop.signal })])
  await once(server, 'request')

  stop.abort(reason)

  expect(await waits).toEqual(Array(2).fill({ status: 'rejected', reason }))
})
