import { describe, expect, test } from 'vitest'
import { listen } from '../../../test/support/http'
import { ask, closedAfterTest, modelAt } from '../../../test/support/models'

const compatible = 'openai-compatible'
const DONE = 'data: [DONE]\n\n'
const sse = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
const chunk = (delta: object, reason?: string) => ({ choices: [{ delta, finish_reason: reason }] })
const hi = chunk({ content: 'Hi' })
const usage = { prompt_tokens: 9, completion_tokens: 1 }

const claude = (delta: object) =>
  sse(
    { type: 'message_start', message: { usage: { input_tokens: 9 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hi' } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  )
const gemini = (finishReason?: string) => sse({ candidates: [{ content: { parts: [{ text: 'Hi' }] }, finishReason }] })
const responses = (...last: object[]) =>
  sse(
    { type: 'response.output_item.added', output_index: 0, item: { type: 'message', id: 'm' } },
    { type: 'response.output_text.delta', output_index: 0, item_id: 'm', delta: 'Hi' },
    ...last,
  )
const completed = { type: 'response.completed', response: { usage: { input_tokens: 9, output_tokens: 1 } } }

type Ending = 'ends' | 'stays open' | 'breaks'

async function replyTo(type: string, body: string, ending: Ending = 'ends') {
  const server = await listen(({ request, response }) => {
    if (ending === 'ends' || request.method === 'GET') response.end(body)
    else response.write(body, () => ending === 'breaks' && response.destroy())
  })
  return ask(await modelAt({ type, baseUrl: closedAfterTest(server).origin }))
}

describe('a reply', () => {
  test.each<[string, string, string, Ending?]>([
    ['has no finish reason', compatible, sse(hi) + DONE],
    ['has empty finish reasons', compatible, sse(chunk({ content: 'Hi' }, '')) + DONE],
    ['has no last blank line', compatible, `${sse(hi)}data: [DONE]`],
    ['has events without choices', compatible, sse({}, { choices: null }, { ...hi, error: null }, { usage }) + DONE],
    ['has keep-alives', compatible, `: wait\n\ndata:\n\ndata: ping\n\n${sse(hi)}${DONE}`],
    ['is not streamed', compatible, JSON.stringify({ choices: [{ message: { content: 'Hi' } }] })],
    ['is closed', compatible, sse(hi) + DONE, 'stays open'],
    ['is finished', compatible, sse(hi, chunk({}, 'stop')), 'breaks'],
    ['has no stop reason', 'anthropic', claude({ stop_reason: null }), 'stays open'],
    ['is completed', 'openai', responses(completed), 'stays open'],
    ['is finished', 'google', gemini('STOP'), 'stays open'],
  ])('that %s is taken from %s (%#)', { timeout: 20_000 }, async (_, type, body, ending) => {
    expect(await replyTo(type, body, ending)).toMatchObject({ parts: [{ type: 'text', text: 'Hi' }], cutOff: false })
  })

  test.each<[string, string, Ending?]>([
    [compatible, ''],
    [compatible, sse(hi)],
    [compatible, sse(hi), 'breaks'],
    [compatible, sse(chunk({ content: 'Hi' }, ''))],
    [compatible, `${sse(hi)}data: {"choi`],
    [compatible, `${sse(hi)}data: [DO`],
    [compatible, `${sse(hi, { code: 503, message: 'The worker died' })}${DONE}`],
    ['openai', responses()],
    ['google', gemini()],
    ['google', gemini('MALFORMED_FUNCTION_CALL')],
  ])('that breaks off is tried again: %s (%#)', async (type, body, ending) => {
    await expect(replyTo(type, body, ending)).rejects.toMatchObject({ remedy: { kind: 'wait' } })
  })

  test.each([
    [
      'anthropic',
      claude({ stop_reason: 'refusal', stop_details: { type: 'refusal', explanation: 'No.' } }),
      'refusal: No',
    ],
    ['google', gemini('RECITATION'), 'RECITATION'],
    ['google', gemini('LANGUAGE'), 'LANGUAGE'],
    [compatible, sse(hi, chunk({}, 'content_filter')), 'content_filter'],
    [compatible, sse(chunk({ refusal: 'No.' })) + DONE, 'withheld'],
  ])('that is refused after some text fails: %s (%#)', async (type, body, words) => {
    await expect(replyTo(type, body)).rejects.toMatchObject({
      remedy: undefined,
      message: expect.stringContaining(words),
    })
  })
})

test('arguments may be an object, and the usage may follow the finish reason', async () => {
  const call = { index: 0, id: 'a', function: { name: 'look', arguments: { at: [1] } } }
  expect(await replyTo(compatible, sse(chunk({ tool_calls: [call] }, 'tool_calls'), { usage }))).toMatchObject({
    parts: [{ type: 'call', input: '{"at":[1]}' }],
    usage: { inputTokens: 9 },
  })
})

const error = (fields: object) => ({ error: { message: 'Own words', ...fields } })

test.each<[string, string, boolean]>([
  [compatible, JSON.stringify({ error: 'Own words' }), false],
  [compatible, JSON.stringify(error({ code: 503 })), true],
  [compatible, JSON.stringify(error({ message: 'Own words on a rate limit', code: 400 })), false],
  [compatible, 'Own words', false],
  [compatible, sse(hi, { choices: [{ finish_reason: 'error', ...error({ code: 502 }) }] }), true],
  [compatible, sse(hi, { object: 'error', message: 'Own words', type: 'BadRequestError' }) + DONE, false],
  [
    compatible,
    sse(error({ message: 'Provider error', code: 400, metadata: { raw: '{"message":"Own words"}' } })),
    false,
  ],
  ['anthropic', JSON.stringify({ type: 'error', ...error({ type: 'overloaded_error' }) }), true],
  ['anthropic', sse({ type: 'error', ...error({ type: 'invalid_request_error' }) }), false],
  ['openai', JSON.stringify(error({ code: 'server_error' })), true],
  [
    'openai',
    responses({ type: 'response.failed', sequence_number: 3, response: error({ code: 'server_error' }) }),
    true,
  ],
  [
    'openai',
    responses({ type: 'response.failed', sequence_number: 3, response: error({ code: 'invalid_prompt' }) }),
    false,
  ],
  ['google', JSON.stringify([error({ status: 'UNAVAILABLE' })]), true],
])('an error with status 200 keeps its words, and its code decides: %s (%#)', async (type, body, isRetried) => {
  await expect(replyTo(type, body)).rejects.toMatchObject({
    message: expect.stringContaining('Own words'),
    remedy: isRetried ? { kind: 'wait' } : undefined,
  })
})

test.each([
  [
    compatible,
    sse(chunk({ tool_calls: [{ index: 0, id: 'a', function: { name: 'look', arguments: 'ARGS' } }] })) + DONE,
  ],
  [
    'anthropic',
    sse(
      { type: 'message_start', message: { usage: { input_tokens: 9 } } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: { type: 'tool_use', id: 'a', name: 'look', input: 'ARGS' },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ),
  ],
])('arguments that come from %s as an object keep their digits', async (type, body) => {
  const input = '{"id":7311220945518830593}'
  expect((await replyTo(type, body.replace('"ARGS"', input))).parts).toMatchObject([{ input }])
})
