// What a turn may spend.
import type { Usage } from '@shared/conversation'
import type { TurnEndReason } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'
import { addUsage, NO_USAGE } from '@shared/usage'

export interface Budget {
  usage(): Usage
  /** `model` is given for another model than the conversation's own. */
  pay(usage: Usage, model?: string): void
  /** Counts a step of an agent that has made `steps` so far, or says why it may make no further one. */
  spent(steps: number): { reason: TurnEndReason; text: Phrase } | undefined
}

export interface Limits {
  maxSteps?: number
  maxCost?: number
}

/** `onUnpriced` is called once if there is a limit, and a request whose cost is not known. */
export function createBudget({ maxSteps = Infinity, maxCost }: Limits, onUnpriced: (model?: string) => void): Budget {
  let total = NO_USAGE
  let steps = 0
  let hasWarned = false
  return {
    usage: () => total,
    pay(usage, model) {
      total = addUsage(total, usage)
      if (maxCost === undefined || usage.costUsd !== undefined || hasWarned) return
      hasWarned = true
      onUnpriced(model)
    },
    spent() {
      const { costUsd = 0 } = total
      if (steps >= maxSteps) return { reason: 'max_steps', text: phrase('turn.maxSteps', { count: maxSteps }) }
      if (maxCost !== undefined && costUsd >= maxCost)
        return { reason: 'max_cost', text: phrase('turn.maxCost', { cost: costUsd.toFixed(4), limit: maxCost }) }
      steps++
    },
  }
}

/** A sub-agent spends the turn's budget, and has a limit of its own as well. */
export const withStepLimit = (budget: Budget, count: number): Budget => ({
  ...budget,
  spent: (steps) =>
    steps >= count ? { reason: 'max_steps', text: phrase('agent.maxSteps', { count }) } : budget.spent(steps),
})
