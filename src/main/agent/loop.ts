// The loop knows no window, disk or policy: it asks the model, has its calls run, and asks again.
import type { EntryBody, ReplyPart, ToolCall } from '@shared/conversation'
import { phraseOf } from '@shared/errors'
import type { TurnEnd, TurnEndReason } from '@shared/events'
import { phrase, say, type Phrase } from '@shared/i18n'
import type { Budget } from '../runtime/budget'
import { createRequests, textOf, type Requester } from './requests'

export interface Loop extends Omit<Requester, 'pay'> {
  /** Appends a result for each call. */
  run(calls: ToolCall[], lastIsCutOff: boolean): Promise<void>
  /** Appends what the user has sent meanwhile, and says whether there was anything. */
  steer(): boolean
  budget: Budget
}

export type LoopEnd = Pick<TurnEnd, 'reason' | 'answer'> & { notice?: EntryBody }

const callsOf = (parts: ReplyPart[]): ToolCall[] =>
  parts.filter((part) => part.type === 'call').map(({ id, name, input }) => ({ id, name, input }))

/** Providers refuse a history in which a call has no result, which a stop or a crash can leave. */
export function interruptedResults(entries: readonly EntryBody[], titleOf: (call: ToolCall) => Phrase): EntryBody[] {
  const last = entries.findLastIndex(({ type }) => type === 'reply')
  const reply = entries[last]
  const answered = new Set(entries.slice(last + 1).map((entry) => entry.type === 'result' && entry.callId))
  return (reply?.type === 'reply' ? callsOf(reply.parts) : [])
    .filter(({ id }) => !answered.has(id))
    .map((call) => ({
      type: 'result',
      callId: call.id,
      name: call.name,
      status: 'error',
      text: 'Error: This call was interrupted. It may not have run, or only in part: check before you rely on it or repeat it.',
      title: titleOf(call),
      summary: phrase('summary.interrupted'),
    }))
}

const ended = (
  reason: TurnEndReason,
  level?: 'info' | 'warning' | 'error',
  text: Phrase = '',
  failed?: 'compaction',
): LoopEnd => ({
  reason,
  answer: '',
  notice: level && { type: 'notice', level, text, failed },
})

function failed(error: unknown, { aborted, reason }: AbortSignal): LoopEnd {
  if (!aborted) return ended('error', 'error', phraseOf(error))
  const timedOut = reason instanceof Error && reason.name === 'TimeoutError'
  return timedOut ? ended('timeout', 'error', phrase('turn.timeout')) : ended('stopped', 'info', phrase('turn.stopped'))
}

export async function runLoop(loop: Loop): Promise<LoopEnd> {
  const { budget, signal } = loop
  const requests = createRequests({ ...loop, pay: budget.pay })
  let answer = ''

  async function steps(): Promise<LoopEnd> {
    for (let step = 0; ; step++) {
      const spent = budget.spent(step)
      if (spent) return ended(spent.reason, 'error', spent.text)
      loop.steer()
      const reply = await requests.next()
      answer = textOf(reply)

      const calls = callsOf(reply.parts)
      if (calls.length === 0) {
        if (!signal.aborted && loop.steer()) continue
        if (reply.cutOff) return ended('done', 'warning', phrase('turn.cutOff'))
        return answer.trim() ? ended('done') : ended('done', 'warning', phrase('turn.emptyReply'))
      }
      await loop.run(calls, reply.cutOff && reply.parts.at(-1)?.type === 'call')
      signal.throwIfAborted()
    }
  }
  return { ...(await steps().catch((error: unknown) => failed(error, signal))), answer }
}

/** A turn that does nothing but compact the conversation. */
export const runCompaction = (loop: Loop): Promise<LoopEnd> =>
  createRequests({ ...loop, pay: loop.budget.pay })
    .compact()
    .then(
      (didCompact) => (didCompact ? ended('done') : ended('done', 'info', phrase('turn.nothingToCompact'))),
      (error: unknown) =>
        loop.signal.aborted
          ? failed(error, loop.signal)
          : ended('error', 'error', phrase('turn.compactFailed', { cause: say(phraseOf(error)) }), 'compaction'),
    )
