// The least that an agent can do: stream a reply through the provider's SDK, read the file that it names, and ask again.
import { readFileSync } from 'node:fs'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'

const model = createOpenAICompatible({ name: 'bench', baseURL: process.argv[2] }).chatModel('model')
const request = {
  prompt: [{ role: 'user', content: [{ type: 'text', text: 'Go' }] }],
  tools: [{ type: 'function', name: 'read_file', inputSchema: { type: 'object' } }],
}

async function nextCall() {
  const parts = await Array.fromAsync((await model.doStream(request)).stream)
  return parts.find(({ type }) => type === 'tool-call')
}

for (let call; (call = await nextCall());) {
  const input = JSON.parse(call.input)
  const result = { ...call, type: 'tool-result', output: { type: 'text', value: readFileSync(input.path, 'utf8') } }
  request.prompt.push({ role: 'assistant', content: [{ ...call, input }] }, { role: 'tool', content: [result] })
}
process.exit()
