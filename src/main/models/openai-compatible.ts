import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { Protocol } from './protocol'

export const protocol: Protocol = {
  vision: false,
  imagesInResults: false,
  callId: (id) => id,

  // The name is the key of stored provider data, so it must not follow what the user calls the provider.
  connect: ({ baseUrl, key }, modelId) =>
    createOpenAICompatible({ name: 'compatible', baseURL: baseUrl, apiKey: key?.value, includeUsage: true }).chatModel(
      modelId,
    ),

  listing: ({ baseUrl, key }) => ({
    url: `${baseUrl}/models`,
    headers: Object.fromEntries(key ? [['authorization', `Bearer ${key.value}`]] : []),
  }),
}
