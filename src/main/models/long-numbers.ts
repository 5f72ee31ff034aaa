// Gemini's API holds a call's arguments in a protobuf Struct, whose numbers are doubles. A 64-bit id can therefore
// arrive already rounded, also through a gateway. The built-in engine parses arguments into doubles too.
import type { ReplyPart } from '@shared/conversation'
import { attempt } from '@shared/errors'

/** Digits that no double would be printed with have not passed through one. */
function mayBeRounded(value: number, source: string): boolean {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(value)) return false
  return /[.e]/i.test(source) || source === String(value) || BigInt(source) === BigInt(value)
}

function roundedNumberIn(json: string): string | undefined {
  let found: string | undefined
  attempt((): unknown =>
    JSON.parse(json, (_, value: unknown, { source = '' }: { source?: string } = {}) => {
      if (typeof value === 'number' && mayBeRounded(value, source)) found ??= source
      return value
    }),
  )
  return found
}

/** Marks the calls that must not run, because a number in them may not be the one that the model wrote. */
export function markRounded(parts: ReplyPart[]): void {
  for (const part of parts) {
    if (part.type !== 'call') continue
    const rounded = roundedNumberIn(part.input)
    if (rounded) part.rounded = rounded
  }
}
