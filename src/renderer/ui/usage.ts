import type { Usage } from '@shared/conversation'
import { t } from '@shared/i18n'
import { formats } from './locale'

const compact = new Intl.NumberFormat(formats, { notation: 'compact', maximumFractionDigits: 1 })

export const formatTokens = (count: number): string => compact.format(count)

/** A cost under a cent keeps its digits, so that it never reads as free. */
export const formatCost = (dollars: number): string =>
  dollars.toLocaleString(formats, {
    style: 'currency',
    currency: 'USD',
    ...(dollars > 0 && dollars < 0.01 && { maximumSignificantDigits: 2 }),
  })

const withCost = (text: string, { costUsd }: Usage): string =>
  costUsd ? t('usage.withCost', { text, cost: formatCost(costUsd) }) : text

export const usageInShort = (usage: Usage): string =>
  withCost(
    t('usage.short', { input: formatTokens(usage.inputTokens), output: formatTokens(usage.outputTokens) }),
    usage,
  )

export const usageInFull = (usage: Usage): string =>
  withCost(
    t('usage.full', {
      input: usage.inputTokens.toLocaleString(),
      cached: (usage.cachedTokens ?? 0).toLocaleString(),
      output: usage.outputTokens.toLocaleString(),
    }),
    usage,
  )
