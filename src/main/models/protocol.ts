import type { LanguageModelV4, LanguageModelV4Prompt } from '@ai-sdk/provider'
import type { ProviderSettings } from '@shared/settings'
import type { Endpoint } from './endpoint'
import type { Dialect } from './prompt'

/** All that differs between two kinds of provider. */
export interface Protocol extends Dialect {
  /** Whether a model sees images, unless its settings say. */
  vision: boolean
  connect(endpoint: Endpoint, modelId: string): LanguageModelV4
  /** The request that lists the models, as `{ data: [{ id }] }`. */
  listing(endpoint: Endpoint): { url: string; headers: Record<string, string> }
  /** Marks what the server should cache. Must not change the messages that it is given. */
  markForCache?(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt
}

const loaders: Record<ProviderSettings['type'], () => Promise<{ protocol: Protocol }>> = {
  anthropic: () => import('./anthropic'),
  'openai-compatible': () => import('./openai-compatible'),
}

/** Each SDK is loaded on first use. */
export const loadProtocol = async (type: ProviderSettings['type']) => (await loaders[type]()).protocol
