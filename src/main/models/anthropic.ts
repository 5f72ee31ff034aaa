import { createAnthropic } from '@ai-sdk/anthropic'
import type { Protocol } from './protocol'

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } }

/** Anthropic's own clients take the address without its version, so people write it both ways. */
const versioned = (baseUrl: string) => (/\/v\d+$/.test(baseUrl) ? baseUrl : `${baseUrl}/v1`)

export const protocol: Protocol = {
  vision: true,
  imagesInResults: true,
  // Calls that another provider made may have ids that this one refuses.
  callId: (id) => id.replace(/[^\w-]/g, '_'),

  // An empty key keeps the SDK from taking one out of the environment.
  connect: ({ baseUrl, key }, modelId) =>
    createAnthropic({ baseURL: versioned(baseUrl), apiKey: key?.value ?? '' }).languageModel(modelId),

  listing: ({ baseUrl, key }) => ({
    url: `${versioned(baseUrl)}/models?limit=1000`,
    headers: { 'anthropic-version': '2023-06-01', 'x-api-key': key?.value ?? '' },
  }),

  // The system prompt, this request's end, and the last one's end: the server looks only 20 blocks back for it.
  markForCache(prompt) {
    const marks = [0, prompt.length - 1, prompt.findLastIndex(({ role }) => role === 'assistant') - 1]
    return prompt.map((message, index) => (marks.includes(index) ? { ...message, providerOptions: CACHED } : message))
  },
}
