// What a reply costs, and the windows of hosted models. The catalogue is bundled, and is never updated over the network.
import type { ModelSettings } from '@shared/settings'
import type { Reply } from './model'
import { isLoopback } from './network'

interface TokenCounts extends Pick<Reply, 'usage' | 'cacheWriteTokens'> {
  /** The parts of the input and the output that are images, which an image model bills at other prices. */
  imageTokens?: { input: number; output: number }
}

interface CatalogueEntry {
  contextWindow?: number
  /** Returns US dollars at the list price, which may depend on the prompt's size and on the hour. */
  costOf(counts: TokenCounts): number | undefined
}

/** OpenAI's windows include the reply, and it refuses a longer prompt than this or bills it at a higher price. */
const OPENAI_PROMPT_TOKENS = 272_000

/** A model is looked up only at a hosted provider's own address: another server may give its name other limits and prices. */
export async function findInCatalogue(baseUrl: string, id: string): Promise<CatalogueEntry | undefined> {
  if (isLoopback(baseUrl) || !baseUrl.startsWith('https:')) return undefined
  // The catalogue is a megabyte of code, which neither start-up nor a local model should wait for.
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices')
  const provider = findProvider({ providerApiUrl: baseUrl })
  if (!provider) return undefined
  const options = { providerId: provider.id }
  const model = calcPrice({}, id, options)?.model
  if (!model) return undefined
  const window = model.context_window
  return {
    contextWindow: window && provider.id === 'openai' ? Math.min(window, OPENAI_PROMPT_TOKENS) : window,
    costOf({ usage: { inputTokens, outputTokens, cachedTokens = 0 }, cacheWriteTokens = 0, imageTokens }) {
      const tokens = {
        // The library throws if the cached tokens exceed the total.
        input_tokens: Math.max(inputTokens, cachedTokens + cacheWriteTokens),
        cache_read_tokens: cachedTokens,
        cache_write_tokens: cacheWriteTokens,
        output_tokens: outputTokens,
        ...(imageTokens && { input_image_tokens: imageTokens.input, output_image_tokens: imageTokens.output }),
      }
      return calcPrice(tokens, id, options)?.total_price
    },
  }
}

/** The price of a million tokens in short prompts, since long ones may cost more. */
export function listPrice(entry: CatalogueEntry): ModelSettings['price'] {
  function perMillion(usage: Partial<TokenCounts['usage']>, cacheWriteTokens?: number): number | undefined {
    const cost = entry.costOf({ usage: { inputTokens: 0, outputTokens: 0, ...usage }, cacheWriteTokens })
    return cost === undefined ? undefined : Number((cost * 1000).toPrecision(6))
  }
  const input = perMillion({ inputTokens: 1000 })
  const output = perMillion({ outputTokens: 1000 })
  if (input === undefined || output === undefined) return undefined
  return { input, output, cacheRead: perMillion({ cachedTokens: 1000 }), cacheWrite: perMillion({}, 1000) }
}

/** Returns US dollars at a price from the settings, which is for a million tokens. */
export function costAt(
  price: NonNullable<ModelSettings['price']>,
  { usage, cacheWriteTokens = 0 }: TokenCounts,
): number {
  const { inputTokens, outputTokens, cachedTokens = 0 } = usage
  const { input, output, cacheRead = input, cacheWrite = input } = price
  const fresh = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens)
  return (fresh * input + cachedTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / 1_000_000
}
