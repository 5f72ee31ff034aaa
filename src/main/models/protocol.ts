import type { JSONSchema7, LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4Prompt } from '@ai-sdk/provider'
import type { Effort, ProviderSettings } from '@shared/settings'
import type { Endpoint } from './endpoint'
import { refusalIn } from './failure'
import type { Dialect } from './prompt'

/** All that differs between two kinds of provider. */
export interface Protocol extends Dialect {
  /** Whether a model sees images, unless its settings say. */
  vision: boolean
  /** Whether the server keeps the numbers of a call as doubles. */
  roundsNumbers?: boolean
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

/** The SDKs turn an effort into the nearest level or budget that the model has. */
export const reasoningOf = (effort: Effort = 'default'): Pick<LanguageModelV4CallOptions, 'reasoning'> =>
  effort === 'default' ? {} : { reasoning: effort }

export const thinks = (effort: Effort = 'default'): boolean => effort !== 'default' && effort !== 'none'

type ProtocolType = Exclude<ProviderSettings['type'], 'builtin'>

const loaders: Record<ProtocolType, () => Promise<{ protocol: Protocol }>> = {
  anthropic: () => import('./anthropic'),
  chatgpt: () => import('./chatgpt/protocol'),
  google: () => import('./google'),
  openai: () => import('./openai'),
  'openai-compatible': () => import('./openai-compatible'),
}

/** Each SDK is loaded on first use. The result serves one model, since it remembers the efforts that the model refused. */
export async function loadProtocol(type: ProtocolType): Promise<Protocol> {
  const { protocol } = await loaders[type]()
  const refusedEfforts = new Set<LanguageModelV4CallOptions['reasoning']>()
  return {
    ...protocol,
    connect: (endpoint, id) =>
      withFallbacks(protocol.connect(endpoint, id), protocol.callOptions(id, undefined), refusedEfforts),
  }
}

export type Client = Pick<LanguageModelV4, 'doStream'>
type Options = LanguageModelV4CallOptions

/** A signature holds only for the account, and sometimes the history, that it was made with. */
const STALE_SIGNATURE =
  /(invalid|corrupted)\W+(thought.)?signature|signature is not valid|encrypted.content|bound to a different/i
const EFFORT_REFUSED = /reasoning|thinking|effort/i

const withoutSignatures = (prompt: LanguageModelV4Prompt): LanguageModelV4Prompt =>
  prompt.map((message) => {
    if (message.role !== 'assistant') return message
    const content = message.content.filter(({ type }) => type !== 'reasoning')
    return { role: 'assistant', content: content.map((part) => ({ ...part, providerOptions: undefined })) }
  })

/**
 * No list of models foresees a stale signature or a refused effort, so the request is sent once more without it.
 * `plain` holds the options of a request with no effort. `refusedEfforts` is added to, and outlasts the client.
 */
function withFallbacks(client: Client, plain: Partial<Options>, refusedEfforts: Set<Options['reasoning']>): Client {
  const withoutEffort = (options: Options): Options => ({
    ...options,
    reasoning: undefined,
    providerOptions: plain.providerOptions,
  })
  return {
    async doStream(wanted) {
      const options = refusedEfforts.has(wanted.reasoning) ? withoutEffort(wanted) : wanted
      try {
        return await client.doStream(options)
      } catch (error) {
        const refusal = refusalIn(error)
        if (STALE_SIGNATURE.test(refusal))
          return client.doStream({ ...options, prompt: withoutSignatures(options.prompt) })
        if (!options.reasoning || !EFFORT_REFUSED.test(refusal)) throw error
        const result = await client.doStream(withoutEffort(options))
        refusedEfforts.add(options.reasoning)
        return result
      }
    },
  }
}
