import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { BIN, createWorld } from './support/world'

const SDKS = {
  previous: [OldClient, OldTransport, ElicitRequestSchema, {}],
  current: [Client, StdioClientTransport, 'elicitation/create', {}],
  'current, on the newest protocol': [
    Client,
    StdioClientTransport,
    'elicitation/create',
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  ],
}

async function connect(world, sdk, { flags = [], onQuestion } = {}) {
  const [Kind, Transport, elicitation, options] = SDKS[sdk]
  const client = new Kind(
    { name: 'other-agent', version: '1' },
    { ...options, capabilities: onQuestion ? { elicitation: {} } : {} },
  )
  if (onQuestion) client.setRequestHandler(elicitation, ({ params }) => onQuestion(params.message))
  await client.connect(
    new Transport({ command: process.execPath, args: [BIN, 'mcp', ...flags], cwd: world.root, env: world.env }),
  )
  onTestFinished(() => client.close())
  return { client, use: async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text }
}

const change = (old_text, new_text) => ({ path: 'a.txt', edits: [{ old_text, new_text }] })

test.each(Object.keys(SDKS))('a client of the SDK "%s" is shown the diff, and its answer decides', async (sdk) => {
  const world = await createWorld({ 'a.txt': 'one\r\n' })
  const onQuestion = (message) =>
    message.includes('-one\n+two') ? { action: 'accept', content: {} } : { action: 'decline' }
  const { client, use } = await connect(world, sdk, { onQuestion })
  const names = (await client.listTools()).tools.map(({ name }) => name)
  expect(names).toEqual(expect.arrayContaining(['read_file', 'search_in_files', 'find_references', 'memory_forget']))
  expect(await use('execute_command', { command: 'ls' })).toMatch(/^Error: There is no tool/)
  expect(await use('apply_diff', change('one', 'bad'))).toMatch(/^Denied:/)
  await use('apply_diff', change('one', 'two'))
  expect(world.text('a.txt')).toBe('two\r\n')
  expect(await world.cli(['undo'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/Undo.*a\.txt/) })
  expect(world.text('a.txt')).toBe('one\r\n')
})

test('a client that cannot ask is refused unless --yes, which approves no protected write', async () => {
  const world = await createWorld({ 'a.txt': 'one\ntwo\n' })
  expect(await (await connect(world, 'current')).use('apply_diff', change('one', '1'))).toMatch(/^Denied:/)
  const { use } = await connect(world, 'previous', { flags: ['--yes'] })
  expect(await use('write_file', { path: '.mcp.json', content: '{}' })).toMatch(/^Denied:/)
  expect(await use('write_file', { path: 'a.txt', content: '' })).toMatch(/^Error:.*not seen/)
  await use('read_file', { path: 'a.txt' })
  await Promise.all([use('apply_diff', change('one', '1')), use('apply_diff', change('two', '2'))])
  expect(world.text('a.txt')).toBe('1\n2\n')
})

test('it ends with its input, having printed nothing', async () => {
  expect(await (await createWorld()).cli(['mcp'])).toMatchObject({ code: 0, stdout: '' })
})

test.each(Object.keys(SDKS))(
  'a call that "%s" cancels at its question writes nothing, and holds up no other',
  async (sdk) => {
    const world = await createWorld({ 'a.txt': 'one\n' })
    const stop = new AbortController()
    const late = Promise.withResolvers()
    const accept = { action: 'accept', content: {} }
    const onQuestion = (message) => (message.includes('+bad') ? (stop.abort(), late.promise) : accept)
    const { client, use } = await connect(world, sdk, { onQuestion })
    const options = [...(sdk === 'previous' ? [undefined] : []), { signal: stop.signal }]
    const cancelled = Promise.allSettled([
      client.callTool({ name: 'apply_diff', arguments: change('one', 'bad') }, ...options),
    ])
    await vi.waitUntil(() => stop.signal.aborted, { timeout: 20_000 })
    await use('apply_diff', change('one', 'one\ntwo'))
    late.resolve(accept)
    expect(await cancelled).toMatchObject([{ status: 'rejected' }])
    await client.close()
    expect(world.text('a.txt')).toBe('one\ntwo\n')
  },
)

test('a client that goes away at a question leaves a finished conversation', async () => {
  const world = await createWorld({ 'a.txt': 'one\n' })
  const { client, use } = await connect(world, 'previous', {
    onQuestion: () => (client.close(), new Promise(() => {})),
  })
  await expect(use('apply_diff', change('one', 'bad'))).rejects.toThrow('closed')
  const core = await world.core()
  const [{ id, running }] = core.conversations(core.openProject(world.root).id)
  expect(running).toBeFalsy()
  expect(core.entries(id).at(-1)).toMatchObject({ type: 'result', name: 'apply_diff' })
  expect(world.text('a.txt')).toBe('one\n')
})
