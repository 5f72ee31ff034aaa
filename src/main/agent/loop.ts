// The loop knows no window, disk or policy: it asks the model, has its calls run, and asks again.
import type { EntryBody, ReplyPart, ToolCall, Usage } from '@shared/conversation'
import { phraseOf } from '@shared/errors'
import type { TurnEnd, TurnEndReason } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'
import type { Delta, Model, Reply, ToolSpec } from '../models/model'

export interface Loop {
  model: Model
  system: string
  tools: { specs: ToolSpec[]; run(calls: ToolCall[], lastIsCutOff: boolean): Promise<void> }
  /** The conversation, which `append` and the tools add to. */
  entries: readonly EntryBody[]
  append(entry: EntryBody): void
  onDelta(delta: Delta): void
  /** Appends what the user has sent meanwhile, and says whether there was anything. */
  steer(): boolean
  /** The most model requests. */
  maxSteps: number
  signal: AbortSignal
}

const callsOf = (parts: ReplyPart[]): ToolCall[] =>
  parts.filter((part) => part.type === 'call').map(({ id, name, input }) => ({ id, name, input }))
const textOf = (parts: ReplyPart[]): string => parts.map((part) => (part.type === 'text' ? part.text : '')).join('')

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

/** What was streamed before a stop or a failure stays in the conversation, since the user has read it. */
async function requestReply(loop: Loop): Promise<Reply> {
  const { model, system, entries, tools, signal } = loop
  let streamed = ''
  try {
    const onDelta = (delta: Delta): void => {
      if (delta.type === 'text') streamed += delta.delta
      loop.onDelta(delta)
    }
    // Providers refuse, or try to continue, a history that ends in the model's own words. A retry asks afresh.
    const end = entries.findLastIndex((entry) => entry.type !== 'notice' && !(entry.type === 'reply' && entry.partial))
    return await model.reply({ system, entries: entries.slice(0, end + 1), tools: tools.specs }, onDelta, signal)
  } catch (error) {
    const usage = { inputTokens: 0, outputTokens: 0 }
    if (streamed.trim())
      loop.append({ type: 'reply', model: model.name, parts: [{ type: 'text', text: streamed }], usage, partial: true })
    throw error
  }
}

export async function runLoop(
  loop: Loop,
): Promise<Pick<TurnEnd, 'reason' | 'answer' | 'usage'> & { notice?: EntryBody }> {
  const usage: Usage = { inputTokens: 0, outputTokens: 0 }
  let answer = ''
  const end = (reason: TurnEndReason, level?: 'info' | 'warning' | 'error', text: Phrase = '') => ({
    reason,
    answer,
    usage,
    notice: level && ({ type: 'notice', level, text } as const),
  })

  try {
    for (let step = 0; step < loop.maxSteps; step++) {
      loop.steer()
      const { parts, cutOff, usage: used } = await requestReply(loop)
      usage.inputTokens += used.inputTokens
      usage.outputTokens += used.outputTokens
      answer = textOf(parts)
      loop.append({ type: 'reply', model: loop.model.name, parts, usage: used })

      const calls = callsOf(parts)
      if (calls.length === 0) {
        if (!loop.signal.aborted && loop.steer()) continue
        if (cutOff) return end('done', 'warning', phrase('turn.cutOff'))
        return answer.trim() ? end('done') : end('done', 'warning', phrase('turn.emptyReply'))
      }
      await loop.tools.run(calls, cutOff && parts.at(-1)?.type === 'call')
      loop.signal.throwIfAborted()
    }
    return end('max_steps', 'error', phrase('turn.maxSteps', { count: loop.maxSteps }))
  } catch (error) {
    return loop.signal.aborted ? end('stopped', 'info', phrase('turn.stopped')) : end('error', 'error', phraseOf(error))
  }
}
