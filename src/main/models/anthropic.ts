import { createAnthropic } from '@ai-sdk/anthropic'
import { fitId } from './prompt'
import { reasoningOf, type Protocol } from './protocol'

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } }

/** Anthropic's own clients take the address without its version, so people write it both ways. */
const versioned = (baseUrl: string) => (/\/v\d+$/.test(baseUrl) ? baseUrl : `${baseUrl}/v1`)

/** These models bind their thinking to all that came before it, which a compaction or a new tool changes. */
const BINDS_THINKING = /claude-(fable-5-[1-9]|(opus|sonnet)-5-[5-9])\b/

export const protocol: Protocol = {
  vision: true,
  imagesInResults: true,
  callId: (id) => fitId(id, 64),

  // An empty key keeps the SDK from taking one out of the environment.
  connect: ({ baseUrl, key, fetch }, modelId) =>
    createAnthropic({ baseURL: versioned(baseUrl), apiKey: key?.value ?? '', fetch }).languageModel(modelId),

  listing: ({ baseUrl, key }) => ({
    url: `${versioned(baseUrl)}/models?limit=1000`,
    headers: { 'anthropic-version': '2023-06-01', 'x-api-key': key?.value ?? '' },
  }),

  callOptions(modelId, effort) {
    const { reasoning } = reasoningOf(effort)
    if (!BINDS_THINKING.test(modelId)) return { reasoning }
    const blockBinding = { prefixMismatchBehavior: 'drop_block' }
    const thinking = reasoning ? { type: 'adaptive', display: 'summarized', blockBinding } : { blockBinding }
    // These models cannot stop thinking, and their lowest mode does not allow dropping blocks.
    return { reasoning: reasoning === 'none' ? 'low' : reasoning, providerOptions: { anthropic: { thinking } } }
  },

  // The marks are the system prompt and the ends of this request and the last, as the server looks only 20 blocks back.
  markForCache(prompt) {
    const marks = [0, prompt.length - 1, prompt.findLastIndex(({ role }) => role === 'assistant') - 1]
    return prompt.map((message, index) => (marks.includes(index) ? { ...message, providerOptions: CACHED } : message))
  },
}
