// The calls that are under way, and the questions that they put to the client.
import { randomUUID } from 'node:crypto'
import {
  inputRequired,
  inputResponse,
  type CallToolResult,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { ToolResult } from '@shared/conversation'
import { phraseOf } from '@shared/errors'
import { say } from '@shared/i18n'
import type { Answer, Ask } from '@shared/questions'
import type { Core } from '../../app/core'
import { until } from '../../base/waiting'
import type { ServedCall, Serving } from '../../conversation/serving'
import { printable } from '../console'
import { linesOf } from '../question-text'

/** A client may drop a question without a word, and its call must not wait for ever. */
const ANSWER_MS = 10 * 60_000

type Outcome = CallToolResult | InputRequiredResult

/** A call outlives its request when it asks: the client comes back with the answer in another. */
interface Job {
  stop: AbortController
  /** What the current request is answered with. */
  outcome: PromiseWithResolvers<Outcome>
  answer?: (answer: Answer) => void
}

const failure = (text: string): CallToolResult => ({
  content: [{ type: 'text', text: `Error: ${text}` }],
  isError: true,
})

const resultOf = ({ text, images = [], status }: ToolResult): CallToolResult => ({
  content: [
    { type: 'text', text },
    ...images.map(({ mediaType, base64 }) => ({ type: 'image' as const, mimeType: mediaType, data: base64 })),
  ],
  isError: status !== 'ok',
})

function answerIn({ mcpReq }: ServerContext): Answer {
  const response = inputResponse(mcpReq.inputResponses, 'approval')
  return { allow: response.kind === 'elicit' && response.action === 'accept' }
}

export function createJobs(core: Core, serving: Serving, closing: AbortSignal) {
  const waiting = new Map<string, Job>()
  const running = new Set<Promise<unknown>>()

  const askFor =
    (job: Job): Ask =>
    async (question, signal) => {
      const message = printable((await linesOf(core, question)).map(([, text]) => text).join('\n'))
      signal.throwIfAborted()
      const requestState = randomUUID()
      const answered = Promise.withResolvers<Answer>()
      const timer = setTimeout(() => job.stop.abort(), ANSWER_MS)
      job.answer = answered.resolve
      waiting.set(requestState, job)
      const approval = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties: {} } })
      job.outcome.resolve(inputRequired({ inputRequests: { approval }, requestState }))
      return until(signal, answered.promise).finally(() => {
        clearTimeout(timer)
        waiting.delete(requestState)
      })
    }

  function follow(job: Job, { mcpReq: { signal } }: ServerContext): Promise<Outcome> {
    const stop = (): void => job.stop.abort()
    signal.addEventListener('abort', stop)
    return job.outcome.promise.finally(() => signal.removeEventListener('abort', stop))
  }

  return {
    start(call: Omit<ServedCall, 'ask' | 'signal'>, canAsk: boolean, context: ServerContext): Promise<Outcome> {
      const job: Job = { stop: new AbortController(), outcome: Promise.withResolvers() }
      const done: Promise<unknown> = serving
        .call({ ...call, ask: canAsk ? askFor(job) : undefined, signal: AbortSignal.any([job.stop.signal, closing]) })
        .then(resultOf, (error: unknown) => failure(say(phraseOf(error))))
        .then((result) => {
          job.outcome.resolve(result)
          running.delete(done)
        })
      running.add(done)
      return follow(job, context)
    },
    resume(state: string, context: ServerContext): Promise<Outcome> | Outcome {
      const job = waiting.get(state)
      if (!job) return failure('That question is no longer open, and nothing was changed. Call the tool again.')
      waiting.delete(state)
      job.outcome = Promise.withResolvers()
      job.answer?.(answerIn(context))
      return follow(job, context)
    },
    ended: () => Promise.all(running),
  }
}
