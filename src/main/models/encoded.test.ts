import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { hello } from '../../../test/support/models'
import { createEncoder } from './encoded'
import { toPrompt } from './prompt'
import { loadProtocol } from './protocol'

const result = fc.record({
  text: fc.oneof(fc.string({ unit: 'binary' }), fc.json(), fc.constant('half a pair: \ud83d')),
  status: fc.constantFrom('ok', 'error'),
  images: fc.constantFrom(undefined, [{ mediaType: 'image/png', base64: 'AAAA' }]),
})

test.each(['anthropic', 'google', 'openai', 'openai-compatible'])('%s gets the same bytes either way', async (type) => {
  const protocol = await loadProtocol(type)
  const bodies = []
  const record = async (_, { body }) => (bodies.push(Buffer.from(body)), new Response('', { status: 500 }))
  async function send(fetch, entries) {
    const prompt = toPrompt('', entries, { ...protocol, vision: true, model: 'a/b' })
    const client = protocol.connect({ baseUrl: 'http://127.0.0.1', key: { value: 'key' }, fetch }, 'b')
    await expect(client.doStream({ prompt })).rejects.toMatchObject({ statusCode: 500 })
    return bodies.pop().toString()
  }
  const property = fc.asyncProperty(fc.array(result, { maxLength: 4 }), async (results) => {
    const { standIn, fetch } = createEncoder(record)
    const entries = [hello]
    for (const [at, fields] of results.entries()) {
      const call = { type: 'call', id: `c${at}`, name: 'look', input: '{}' }
      entries.push({ type: 'reply', parts: [call] }, { type: 'result', callId: call.id, name: 'look', ...fields })
      expect(await send(fetch, entries.map(standIn))).toBe(await send(record, entries))
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
})
