// The loop knows no window, disk or policy: it asks the model, has its calls run, and asks again.
import type { EntryBody, Reminder, ReplyPart, ToolCall } from '@shared/conversation'
import { phraseOf, UserError } from '@shared/errors'
import type { TurnEnd, TurnEndReason } from '@shared/events'
import { phrase, say, type Phrase } from '@shared/i18n'
import type { Reply } from '../models/model'
import { flawOf, followUp, remindOfTools, watchTodos } from './follow-up'
import { watchRepetition, type Step } from './repetition'
import { createRequests, textOf, type Requester } from './requests'

export interface Loop extends Requester {
  /** Appends a result for each call. */
  run(calls: ToolCall[], lastIsCutOff: boolean): Promise<void>
  /** Appends what the user has sent meanwhile, and says whether there was anything. */
  steer(): boolean
  /** Appends what else has happened since the last step, such as the end of a background command. */
  inform(): void
  /** Whether the name is a tool's, in any spelling that a call may have. */
  isTool: (name: string) => boolean
  /** Runs the user's checks when the model stops, and gives what it must be told if it is to go on. */
  verify?(): Promise<Reminder | undefined>
  /** Whether the call waits on a command that still runs, which is no repetition. */
  isPolling(call: ToolCall): boolean
}

export type LoopEnd = Pick<TurnEnd, 'reason' | 'answer'> & { notice?: EntryBody }

const callsOf = (parts: ReplyPart[]): ToolCall[] =>
  parts.filter((part) => part.type === 'call').map(({ id, name, input, rounded }) => ({ id, name, input, rounded }))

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
      cause: 'interrupted',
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
  if (reason instanceof UserError) return ended('error', 'error', reason.phrase)
  const timedOut = reason instanceof Error && reason.name === 'TimeoutError'
  return timedOut ? ended('timeout', 'error', phrase('turn.timeout')) : ended('stopped', 'info', phrase('turn.stopped'))
}

/** Pairs the calls with their results, which stand in `entries` from `from` on. */
function stepsOf(calls: ToolCall[], entries: readonly EntryBody[], from: number): Step[] {
  const results = entries.slice(from).filter((entry) => entry.type === 'result')
  return calls.flatMap((call) => results.filter(({ callId }) => callId === call.id).map((result) => ({ call, result })))
}

export async function runLoop(loop: Loop): Promise<LoopEnd> {
  const { budget, signal, entries, append } = loop
  const requests = createRequests(loop)
  const todos = watchTodos(entries)
  const repetition = watchRepetition()
  let answer = ''
  /** The start of an answer that the output limit has cut off. */
  let answerStart = ''
  let flawsInARow = 0

  function steer(): boolean {
    const hasSpoken = loop.steer()
    if (hasSpoken) repetition.reset()
    return hasSpoken
  }

  async function runCalls(calls: ToolCall[], { cutOff, parts }: Reply): Promise<void> {
    const from = entries.length
    await loop.run(calls, cutOff && parts.at(-1)?.type === 'call')
    signal.throwIfAborted()
    const reminder = repetition.record(
      stepsOf(
        calls.filter((call) => !loop.isPolling(call)),
        entries,
        from,
      ),
    )
    if (reminder) append(reminder)
  }

  async function steps(): Promise<LoopEnd> {
    for (let step = 0; ; step++) {
      const spent = budget.spent(step)
      if (spent) return ended(spent.reason, 'error', spent.text)
      loop.inform()
      if (steer()) answerStart = ''
      const reply = await requests.next()
      const calls = callsOf(reply.parts)
      const tools = loop.preamble().tools.map(({ name }) => name)
      const flaw = calls.length === 0 ? flawOf(textOf(reply), reply.cutOff, tools, loop.isTool) : undefined
      answer = answerStart + textOf(reply)
      if (flaw === 'cutOff') answerStart = answer
      // A reply that says nothing leaves the start as it is.
      else if (flaw !== 'empty' && flaw !== 'onlyReasoning') answerStart = ''
      flawsInARow = flaw ? flawsInARow + 1 : 0

      if (calls.length > 0) await runCalls(calls, reply)
      else if (flaw) append(followUp(flaw, flawsInARow))
      else if (signal.aborted) {
        // The answer is whole, but a stopped turn is not done if a check was still due: then this rejects.
        await loop.verify?.()
        return ended('done')
      } else if (!steer()) {
        const reminder =
          (step === 0 ? remindOfTools(answer, tools) : undefined) ?? todos.question() ?? (await loop.verify?.())
        if (reminder) append(reminder)
        // The user may have written while the checks ran.
        else if (!steer()) return { ...ended('done'), notice: todos.notice() }
      }
    }
  }
  return { ...(await steps().catch((error: unknown) => failed(error, signal))), answer }
}

/** A turn that does nothing but compact the conversation. */
export const runCompaction = (loop: Loop): Promise<LoopEnd> =>
  createRequests(loop)
    .compact()
    .then(
      (didCompact) => (didCompact ? ended('done') : ended('done', 'info', phrase('turn.nothingToCompact'))),
      (error: unknown) =>
        loop.signal.aborted
          ? failed(error, loop.signal)
          : ended('error', 'error', phrase('turn.compactFailed', { cause: say(phraseOf(error)) }), 'compaction'),
    )
