import type { ContextUse, Usage } from './conversation'

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 }

/** A figure that neither side knows stays unknown. */
export function addUsage(sum: Usage, more: Usage): Usage {
  const total = { ...sum }
  for (const key of Object.keys(more) as (keyof Usage)[]) {
    if (more[key] !== undefined) total[key] = (sum[key] ?? 0) + more[key]
  }
  return total
}

export const tokensIn = ({ prompt, tools, messages, results }: ContextUse): number =>
  prompt + tools + messages + results
