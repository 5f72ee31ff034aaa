// An MCP server on stdio with awkward names and schemas, which can also hang and die.
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const inputSchema = {
  type: 'object',
  properties: { filePath: { $ref: '#/$defs/name' }, tags: { type: 'array' } },
  $defs: { name: { type: 'string' } },
  oneOf: [{ properties: { id: { type: 'integer' } }, required: ['id'] }, { required: ['filePath'] }],
}
const text = (value) => ({ content: [{ type: 'text', text: value }] })
const tools = {
  'say.back': (args) => text(JSON.stringify(args)),
  flood: () => text('line\n'.repeat(50_000)),
  broken: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] }),
  die: () => process.exit(1),
  hang: () => undefined,
}
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'odd', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema })) }),
  'tools/call': (params) => tools[params.name](params.arguments),
}

console.error(`started as ${process.pid} with ${process.env.TOKEN}`)
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  appendFileSync('heard.txt', `${method}\n`)
  const result = methods[method]?.(params)
  if (result) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
}
