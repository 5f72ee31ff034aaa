// Notices a model that goes round in circles: the same calls with the same results, and nothing new between them.
import { hash } from 'node:crypto'
import type { Reminder, ToolCall, ToolResult } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { phrase } from '@shared/i18n'
import { parseExact } from '../base/exact-json'
import { essenceOf } from '../runtime/guard'
import { isObject } from '../settings/file'

/** How often a call may come with the same result before the model is told, and before the turn ends. */
const REPEATS = { told: [3, 7], stopped: 10 }

export interface Step {
  call: ToolCall
  result: ToolResult
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value

const callKey = ({ name, input }: ToolCall): string =>
  hash('sha1', name + JSON.stringify(parseExact(input) ?? input, withSortedKeys))

const resultKey = ({ text, images = [] }: ToolResult): string =>
  hash('sha1', essenceOf(text) + images.map(({ base64 }) => base64).join())

export function watchRepetition() {
  /** The results that each call has had in this turn. They are compared only once a call comes again. */
  const results = new Map<string, { first: ToolResult; keys?: Set<string> }>()
  /** How often each call has had a result that it had before, since the model last learnt something. */
  const repeats = new Map<string, number>()

  function isNew(key: string, result: ToolResult): boolean {
    const earlier = results.get(key)
    if (!earlier) {
      results.set(key, { first: result })
      return true
    }
    earlier.keys ??= new Set([resultKey(earlier.first)])
    const known = earlier.keys.size
    earlier.keys.add(resultKey(result))
    return earlier.keys.size > known
  }

  return {
    /** Takes the calls of one reply. Throws a `UserError` when the model has been told and goes on all the same. */
    record(steps: Step[]): Reminder | undefined {
      const keyed = steps.map(({ call, result }) => ({ key: callKey(call), result }))
      // `isNew` also records the result, so it must see every step.
      const newSteps = keyed.filter(({ key, result }) => isNew(key, result))
      if (newSteps.length > 0) {
        repeats.clear()
        return undefined
      }
      const keys = [...new Set(keyed.map(({ key }) => key))]
      for (const key of keys) repeats.set(key, (repeats.get(key) ?? 0) + 1)
      const times = 1 + Math.max(0, ...keys.map((key) => repeats.get(key) ?? 0))
      if (times >= REPEATS.stopped) throw new UserError('turn.repeating', { times })
      if (!REPEATS.told.includes(times)) return undefined
      return {
        type: 'reminder',
        title: phrase('reminder.repeating'),
        text: `You have made this same call ${times} times with the same result, and learnt nothing in between. Do something different, or give your answer and say what stands in the way. If you go on repeating, the turn is ended.`,
      }
    },
    reset(): void {
      results.clear()
      repeats.clear()
    },
  }
}
