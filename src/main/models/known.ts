// Windows and list prices of well-known models, as published in December 2026.
import type { Usage } from '@shared/conversation'
import type { ModelSettings } from '@shared/settings'
import { presetAt } from '../settings/presets'

type Known = Pick<ModelSettings, 'contextWindow' | 'price'>
type Price = NonNullable<Known['price']>

const MILLION = 1_000_000
const sonnet = { contextWindow: MILLION, price: { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 } }

const known: Record<string, Known> = {
  'anthropic/claude-sonnet-5-5': sonnet,
  'anthropic/claude-sonnet-5': sonnet,
  'anthropic/claude-opus-5': {
    contextWindow: MILLION,
    price: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 },
  },
  'anthropic/claude-opus-5-5': {
    contextWindow: MILLION,
    price: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 },
  },
  'anthropic/claude-haiku-5-5': { contextWindow: MILLION },
  'anthropic/claude-haiku-4-5': { contextWindow: 200_000 },
  // It takes more, but a longer prompt is billed at a higher price.
  'openai/gpt-6.1-sol': { contextWindow: 272_000, price: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 } },
  'google/gemini-3.8-flash': { contextWindow: MILLION },
  // Their price changes with the hour.
  'deepseek/deepseek-flash': { contextWindow: MILLION },
  'deepseek/deepseek-v4-pro': { contextWindow: MILLION },
}

/** Only at its maker's address: another server may give the same name other limits and prices. */
export const knownModel = (baseUrl: string, id: string): Known | undefined => known[`${presetAt(baseUrl)?.id}/${id}`]

export function costOf(
  { inputTokens, outputTokens, cachedTokens = 0 }: Usage,
  cacheWriteTokens: number,
  price: Price,
): number {
  const { input, output, cacheRead = input, cacheWrite = input } = price
  const fresh = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens)
  return (fresh * input + cachedTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / MILLION
}
