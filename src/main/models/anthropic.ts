import { createAnthropic } from '@ai-sdk/anthropic'
import { parseExact } from '../base/exact-json'
import { isObject } from '../settings/file'
import { closedBy, readingEvents, type EventReader } from './events'
import { refusesOutputLimit } from './failure'
import { fitId } from './prompt'
import { reasoningOf, type Client, type Protocol } from './protocol'

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } }

/** Anthropic's own clients take the address without its version, so people write it both ways. */
const versioned = (baseUrl: string) => (/\/v\d+$/.test(baseUrl) ? baseUrl : `${baseUrl}/v1`)

/** Such as 5.5 for `claude-haiku-5-5`. It is 0 for other makers' models, and for Claude 3, whose ids have another form. */
function claudeVersion(modelId: string): number {
  const [, major = 0, minor = 0] = /claude-[a-z]+-(\d\d?)(?:[-.](\d))?(?!\d)/.exec(modelId) ?? []
  return Number(`${major}.${minor}`)
}

/** From this version on, Claude thinks by default, and hides its thinking and its notes between calls unless asked. */
const THINKS_BY_DEFAULT = 5
/** From this version on, thinking is bound to all that came before it, which a compaction or a new tool changes. */
const BINDS_THINKING = 5.1
const CAN_STOP_THINKING = /claude-(haiku|(opus|sonnet)-5(?![-.]\d\b))/

/** The protocol demands a limit, and the SDK's is 4,096 for any model but Claude. Each of these is tried in turn. */
const OUTPUT_LIMITS = [32_000, 8192, 4096]

const withOutputLimit = (client: Client): Client => ({
  async doStream(options) {
    const limits = options.maxOutputTokens ? [options.maxOutputTokens] : OUTPUT_LIMITS
    for (let index = 0; ; index++) {
      try {
        return await client.doStream({ ...options, maxOutputTokens: limits[index] })
      } catch (error) {
        if (index === limits.length - 1 || !refusesOutputLimit(error)) throw error
      }
    }
  },
})

/** A gateway may start a call with all its arguments, whose long numbers the SDK would round. As a delta they are text. */
function withArgumentsAsDelta(data: string): string[] {
  const event = data.includes('"tool_use"') ? parseExact(data) : undefined
  if (!isObject(event) || !isObject(event.content_block)) return [data]
  const { index, content_block: block } = event
  if (block.type !== 'tool_use' || !isObject(block.input) || Object.keys(block.input).length === 0) return [data]
  const delta = { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
  return [
    JSON.stringify({ ...event, content_block: { ...block, input: {} } }),
    JSON.stringify({ type: 'content_block_delta', index, delta }),
  ]
}

const untilStop = closedBy('message_stop')
const reader: EventReader = { read: (event) => ({ ...untilStop.read(event), data: withArgumentsAsDelta(event.data) }) }

export const protocol: Protocol = {
  vision: true,
  imagesInResults: true,
  callId: (id) => fitId(id, 64),

  connect({ baseUrl, key, fetch }, modelId) {
    const client = createAnthropic({
      baseURL: versioned(baseUrl),
      // An empty key keeps the SDK from taking one out of the environment.
      apiKey: key?.value ?? '',
      fetch: readingEvents(fetch, () => reader),
    }).languageModel(modelId)
    return modelId.includes('claude-') ? client : withOutputLimit(client)
  },

  listing: ({ baseUrl, key }) => ({
    url: `${versioned(baseUrl)}/models?limit=1000`,
    headers: { 'anthropic-version': '2023-06-01', 'x-api-key': key?.value ?? '' },
  }),

  callOptions(modelId, effort) {
    const { reasoning } = reasoningOf(effort)
    const version = claudeVersion(modelId)
    if (version < THINKS_BY_DEFAULT || (reasoning === 'none' && CAN_STOP_THINKING.test(modelId))) return { reasoning }
    const blockBinding = version >= BINDS_THINKING ? { prefixMismatchBehavior: 'drop_block' } : undefined
    const thinking = { type: 'adaptive', display: 'summarized', blockBinding }
    // The others cannot stop thinking, and their lowest mode does not allow dropping blocks.
    return { reasoning: reasoning === 'none' ? 'low' : reasoning, providerOptions: { anthropic: { thinking } } }
  },

  // The marks are the system prompt and the ends of this request and the last, as the server looks only 20 blocks back.
  markForCache(prompt) {
    const marks = [0, prompt.length - 1, prompt.findLastIndex(({ role }) => role === 'assistant') - 1]
    return prompt.map((message, index) => (marks.includes(index) ? { ...message, providerOptions: CACHED } : message))
  },
}
