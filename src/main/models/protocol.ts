import type { JSONSchema7, LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4Prompt } from '@ai-sdk/provider'
import type { Effort, ProviderSettings } from '@shared/settings'
import type { Endpoint } from './endpoint'
import { withFallbacks } from './fallback'
import type { Dialect } from './prompt'

/** All that differs between two kinds of provider. */
export interface Protocol extends Dialect {
  /** Whether a model sees images, unless its settings say. */
  vision: boolean
  connect(endpoint: Endpoint, modelId: string): Pick<LanguageModelV4, 'doStream'>
  /** The request that lists the models, as `{ data: [{ id }] }`. */
  listing(endpoint: Endpoint): { url: string; headers: Record<string, string> }
  /** Reads a list of another shape. Throws if it is no list of models. */
  parseListing?(json: unknown): string[]
  /** What each request needs beside its prompt and tools. */
  callOptions(modelId: string, effort: Effort | undefined): Partial<LanguageModelV4CallOptions>
  /** A tool's schema as the server accepts it. */
  toolSchema?(schema: Record<string, unknown>): JSONSchema7
  /** Marks what the server should cache. Must not change the messages that it is given. */
  markForCache?(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt
}

export type ProtocolType = Exclude<ProviderSettings['type'], 'builtin'>

const loaders: Record<ProtocolType, () => Promise<{ protocol: Protocol }>> = {
  anthropic: () => import('./anthropic'),
  google: () => import('./google'),
  openai: () => import('./openai'),
  'openai-compatible': () => import('./openai-compatible'),
}

/** Each SDK is loaded on first use. The result serves one model, since it remembers what that has refused. */
export async function loadProtocol(type: ProtocolType): Promise<Protocol> {
  const { protocol } = await loaders[type]()
  const refusedEfforts = new Set<LanguageModelV4CallOptions['reasoning']>()
  return {
    ...protocol,
    connect: (endpoint, id) =>
      withFallbacks(protocol.connect(endpoint, id), protocol.callOptions(id, undefined), refusedEfforts),
  }
}
