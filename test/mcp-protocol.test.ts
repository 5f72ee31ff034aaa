// MCP servers as people write them, in each revision of the protocol and on each transport.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { basename, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { createMcpHandler } from '@modelcontextprotocol/server'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parseExact } from '../src/main/base/exact-json'
import { mendMessage } from '../src/main/mcp/messages'
import { say } from '../src/shared/i18n'
import { createModernServer } from './support/mcp-modern.js'
import { answer } from './support/mcp-sloppy.js'
import { call, createWorld } from './support/world'

vi.setConfig({ testTimeout: 60_000 })

const ID = '7311220945518830593'
const load = call('load_tools', { group: 'desk' })
const onStdio = (file, ...args) => ({
  command: process.execPath,
  args: [resolve(import.meta.dirname, 'support', file), ...args],
})

async function serve(handle) {
  const http = createServer(handle).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => (http.closeAllConnections(), void http.close()))
  return { http, port: http.address().port, url: `http://127.0.0.1:${http.address().port}/mcp` }
}

async function modernOnHttp(legacy) {
  const handler = createMcpHandler(createModernServer, { legacy })
  const { url } = await serve(async (request, response) => {
    const { method, headers } = request
    const body = (await text(request)) || undefined
    const answered = await handler.fetch(new Request(url, { method, headers, body }))
    response.writeHead(answered.status, Object.fromEntries(answered.headers))
    for await (const chunk of answered.body ?? []) response.write(chunk)
    response.end()
  })
  return { url }
}

const sloppyOnHttp = (type) =>
  serve(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const body = answer(await text(request))
    if (!body) return response.writeHead(202).end()
    const events = `: hello\r\n\r\nid: 1\r\ndata: ${body.replace(',', ',\r\ndata: ')}\r\n\r\n`
    response.writeHead(200, { 'content-type': type }).end(type === 'text/event-stream' ? events : body)
  })

async function worldWith(desk) {
  const world = await createWorld()
  world.configure({ mcpServers: { desk } })
  const core = await world.core()
  const offered = () => world.server.requests.at(-1).tools.map((tool) => tool.function)
  return { ...world, offered, status: () => core.mcp.statusOf(core.serverProject(world.root))[0] }
}

test.each([
  ['only 2026-07-28, on stdio', () => onStdio('mcp-modern.js', 'reject')],
  ['every revision, on stdio', () => onStdio('mcp-modern.js', 'serve')],
  ['only 2026-07-28, on HTTP', () => modernOnHttp('reject')],
  ['every revision, on HTTP', () => modernOnHttp('stateless')],
])('a server of the SDK that speaks %s gives instructions, progress and data', async (_, start) => {
  const world = await worldWith(await start())
  const { last, events } = await world.turn([load, call('mcp__desk__add', { terms: '[2, "3"]' })])
  expect(last).toMatch(/^Warning: terms was converted.*\nAdded\n\{"sum":5\}$/)
  expect(JSON.stringify(world.offered()).split('Amounts are in cents.')).toHaveLength(2)
  const shown = events.filter(({ type }) => type === 'status').map((event) => event.text && say(event.text))
  expect(shown).toEqual(['desk: Adding · 25%', undefined])
})

test('a server of the 2026-07-28 revision can add a tool', async () => {
  const world = await worldWith(onStdio('mcp-modern.js', 'reject'))
  await world.turn([call('mcp__desk__grow')])
  await expect.poll(() => world.status().tools.map(({ label }) => label), { timeout: 20_000 }).toContain('grown')
})

test.each([
  ['stdio', () => onStdio('mcp-sloppy.js')],
  ['HTTP with JSON', async () => ({ url: (await sloppyOnHttp('application/json')).url })],
  ['HTTP with events', async () => ({ url: (await sloppyOnHttp('text/event-stream')).url })],
])('on %s, long ids keep their digits, and odd schemas and results arrive', async (_, start) => {
  const world = await worldWith(await start())
  const echo = call('mcp__desk__echo', `{"id":${ID},"key":${ID},"ids":["-${ID}"]}`)
  const { results, questions } = await world.turn([load, echo, call('mcp__desk__bare')], {
    ask: () => ({ allow: true }),
  })
  expect(results[1].split('\n').at(-1)).toBe(`{"id":${ID},"key":"${ID}","ids":[-${ID}]}`)
  expect(JSON.stringify(questions[0])).toContain(ID)
  expect(JSON.stringify(world.server.requests.at(-1))).not.toContain(String(Number(ID)))
  expect(results[2]).toBe('{"due": null}\n{"type":"chart"}')
  expect(world.offered().find(({ name }) => name === 'mcp__desk__odd').parameters).toEqual({
    type: 'object',
    properties: { a: {}, b: {}, c: {} },
  })
})

test("an id that Gemini's server may have rounded is refused, and passes as a string", async () => {
  const world = await worldWith(onStdio('mcp-sloppy.js'))
  const ids = [ID, `${Number(ID)}`, '7.3112209455188306e+18', `${BigInt(Number(ID))}`, `"${ID}"`]
  const replies = [
    ids.map((id) => `{"functionCall":{"name":"mcp__desk__echo","args":{"id":${id}}}}`),
    '{"text":"Done"}',
  ]
  const { port } = await serve((request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end()
    response.end(`data: {"candidates":[{"content":{"parts":[${replies.shift()}]},"finishReason":"STOP"}]}\n\n`)
  })
  const providers = { test: { type: 'google', baseUrl: `http://127.0.0.1:${port}` } }
  world.configure({ providers, mcpServers: { desk: onStdio('mcp-sloppy.js') } })
  const { results } = await world.turn([])
  const kept = expect.stringContaining(`{"id":${ID}}`)
  const refused = expect.stringMatching(/^Error: .*rounded/)
  expect(results).toEqual([kept, refused, refused, refused, kept])
})

test("the long ids among a schema's values reach the model with their digits", () => {
  const inputSchema = `{"properties":{"id":{"type":"integer","description":"A desk.","enum":[1,${ID}]}}}`
  const { result } = JSON.parse(mendMessage(`{"result":{"tools":[{"name":"a","inputSchema":${inputSchema}}]}}`))
  expect(result.tools[0].inputSchema.properties.id).toEqual({
    type: 'integer',
    description: `A desk. {"enum":[1,${ID}]}`,
  })
})

test('text in a blob, a mislabelled image and the data of a refusal arrive', async () => {
  const world = await worldWith(onStdio('mcp-sloppy.js'))
  const { results } = await world.turn([call('mcp__desk__files'), call('mcp__desk__refuse')])
  expect(results[0]).toContain('[Resource x://a]\na,b\n[Image 1]')
  expect(results[1]).toContain('{"missing":"due"}')
})

test("a direct call brings the server's instructions", async () => {
  const world = await worldWith(onStdio('mcp-modern.js', 'serve'))
  await world.turn([call('mcp__desk__add', { terms: [2, 3] })])
  expect(JSON.stringify(world.offered())).toContain('Amounts are in cents.')
})

test.each(['mcp__desk', 'mcp__desk__*'])("Claude Code's denial of %s holds for each tool", async (rule) => {
  const world = await worldWith(onStdio('mcp-sloppy.js'))
  world.put('.claude/settings.json', JSON.stringify({ permissions: { deny: [rule] } }))
  expect((await world.turn([call('mcp__desk__bare')])).last).toMatch(/^Denied.*mcp__desk__\*/)
})

test('any 64-bit integer survives parsing', () => {
  const property = fc.property(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n }), (id) => {
    expect(JSON.stringify(parseExact(`{"id":[${id}]}`))).toBe(`{"id":[${id}]}`)
  })
  fc.assert(property, { seed: 1 })
})

test('arguments are repaired only where the schema leaves no doubt', async () => {
  const world = await worldWith(onStdio('mcp-sloppy.js'))
  const args = { id: null, ids: null, filter: '{"open":"true"}', either: '7', unlisted: '1', page_size: '5' }
  const { results } = await world.turn([call('mcp__desk__echo', args), call('mcp__desk__echo', { dry_run: true })])
  const sent = JSON.parse(results[0].split('\n').at(-1))
  expect(sent).toEqual({ ids: null, filter: { open: true }, either: '7', unlisted: '1', pageSize: 5 })
  expect(results[1]).toContain('the call was not run')
})

test('a result of 12 MB is kept whole in a file', async () => {
  const world = await worldWith(onStdio('mcp-sloppy.js'))
  const { last, entries } = await world.turn([call('mcp__desk__long')])
  const path = entries.find(({ fullOutput }) => fullOutput).fullOutput
  expect(last).toMatch(/^Aé\n[^]*left out[^]*\nZ\nFull output: .*$/)
  expect(readFileSync(path, 'utf8') === `A${'é\n'.repeat(3e6)}Z`).toBe(true)
})

test('the variables of editors are filled in, and what a server prints beside its messages is logged', async () => {
  const words = ['${workspaceFolder}${/}a', '${workspaceFolderBasename}', '${env:OUTRIGGER_UNSET:-b}']
  const world = await worldWith(onStdio('mcp-sloppy.js', ...words))
  await world.turn([load])
  expect([...new Set(world.status().log)]).toEqual([
    `Listening in ${resolve(world.root, 'a')} ${basename(world.root)} b`,
    'working...',
  ])
})

test('a remote server is reached through the proxy', async () => {
  const target = await sloppyOnHttp('application/json')
  const proxy = await serve(target.http.listeners('request')[0])
  proxy.http.on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    const onward = connect(target.port, '127.0.0.1')
    for (const end of [socket, onward]) end.on('error', () => {})
    socket.pipe(onward).pipe(socket)
  })
  vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.port}`)
  onTestFinished(() => void vi.unstubAllEnvs())
  const world = await worldWith({ url: 'http://desk.invalid/mcp' })
  expect((await world.turn([call('mcp__desk__echo', { id: 1 })])).last).toBe('{"id":1}')
})
