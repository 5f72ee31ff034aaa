// What a reply costs, and the windows of hosted models. The catalogue is bundled, and is never updated over the network.
import type { ModelSettings } from '@shared/settings'
import { presetAt } from '../settings/presets'
import type { Reply } from './model'

type TokenCounts = Pick<Reply, 'usage' | 'cacheWriteTokens'>

interface CatalogueEntry {
  contextWindow?: number
  /** Returns US dollars at the list price, which may depend on the prompt's size and on the hour. */
  costOf(counts: TokenCounts): number | undefined
}

/** OpenAI's windows include the reply, and it refuses a longer prompt than this or bills it at a higher price. */
const OPENAI_PROMPT_TOKENS = 272_000

/** A model is looked up only at a hosted preset's address: another server may give its name other limits and prices. */
export async function findInCatalogue(baseUrl: string, id: string): Promise<CatalogueEntry | undefined> {
  const preset = presetAt(baseUrl)
  if (!preset?.model) return undefined
  // The catalogue is a megabyte of code, which neither start-up nor a local model should wait for.
  const { calcPrice } = await import('@pydantic/genai-prices')
  const options = { providerId: preset.id }
  const model = calcPrice({}, id, options)?.model
  if (!model) return undefined
  const window = model.context_window
  return {
    contextWindow: window && preset.id === 'openai' ? Math.min(window, OPENAI_PROMPT_TOKENS) : window,
    costOf({ usage: { inputTokens, outputTokens, cachedTokens = 0 }, cacheWriteTokens = 0 }) {
      const tokens = {
        // The library throws if the cached tokens exceed the total.
        input_tokens: Math.max(inputTokens, cachedTokens + cacheWriteTokens),
        cache_read_tokens: cachedTokens,
        cache_write_tokens: cacheWriteTokens,
        output_tokens: outputTokens,
      }
      return calcPrice(tokens, id, options)?.total_price
    },
  }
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
