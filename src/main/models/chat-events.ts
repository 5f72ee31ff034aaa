// The events of Chat Completions as servers send them, in the one form that the SDK accepts.
import { parseJson } from '@shared/errors'
import { parseExact } from '../base/exact-json'
import { isObject, type Json } from '../settings/file'
import type { EventReader } from './events'
import { readServerError } from './server-error'

const STOP = JSON.stringify({ choices: [{ delta: {}, finish_reason: 'stop' }] })

const KEEP_ALIVE = /^\W*(ping|keep.?alive|null)\W*$/i

/** Arguments may come as an object, whose long numbers must keep their digits. */
const parseEvent = (data: string): unknown => (data.includes('"tool_calls"') ? parseExact(data) : parseJson(data))

function repairCall(call: unknown): unknown {
  if (!isObject(call)) return call
  const called = isObject(call.function) ? call.function : {}
  const input = called.arguments ?? ''
  return { ...call, function: { ...called, arguments: typeof input === 'string' ? input : JSON.stringify(input) } }
}

function repairChoice(choice: Json): Json {
  const delta = isObject(choice.delta) ? choice.delta : {}
  return {
    delta: { ...delta, tool_calls: Array.isArray(delta.tool_calls) ? delta.tool_calls.map(repairCall) : undefined },
    // Some servers send an empty reason with every piece.
    finish_reason: choice.finish_reason || undefined,
  }
}

/** OpenRouter may put an error into the choice. vLLM and some gateways send its fields with nothing around them. */
function errorIn(chunk: Json, choice: Json | undefined, eventName: string | undefined): unknown {
  const hasErrorFields = !choice && Boolean(chunk.detail ?? readServerError(JSON.stringify(chunk)).status)
  const isError = hasErrorFields || [eventName, chunk.object, chunk.type].includes('error')
  return chunk.error || choice?.error || (isError ? chunk : undefined)
}

function firstChoice({ choices }: Json): Json | undefined {
  const first: unknown = Array.isArray(choices) ? choices[0] : undefined
  return isObject(first) ? first : undefined
}

const errorEvent = (error: unknown): string =>
  JSON.stringify({ choices: [], error: isObject(error) ? error : { message: String(error) } })

export function createChatReader(): EventReader {
  let isFinished = false
  return {
    read({ event, data }) {
      // Only this mark tells a stream that ended without a finish reason from one that broke off.
      if (data.trim() === '[DONE]') return { data: isFinished ? [] : [STOP], state: 'closed' }
      const chunk = parseEvent(data)
      if (!isObject(chunk)) {
        if (event === 'ping' || KEEP_ALIVE.test(data)) return { data: [] }
        return { data: [event === 'error' ? errorEvent(data) : data] }
      }
      const choice = firstChoice(chunk)
      const error = errorIn(chunk, choice, event)
      if (error) return { data: [errorEvent(error)], state: 'closed' }
      if (!choice && !chunk.usage) return { data: [] }
      isFinished ||= Boolean(choice?.finish_reason)
      return {
        data: [JSON.stringify({ choices: choice ? [repairChoice(choice)] : [], usage: chunk.usage })],
        state: isFinished ? 'finished' : undefined,
      }
    },

    // Some servers do not stream a reply when there are tools.
    readWhole(body) {
      const completion = parseEvent(body)
      if (!isObject(completion) || completion.error) return undefined
      const choice = firstChoice(completion)
      if (!choice || !isObject(choice.message)) return undefined
      const whole = repairChoice({ delta: choice.message, finish_reason: choice.finish_reason || 'stop' })
      return [JSON.stringify({ choices: [whole], usage: completion.usage })]
    },
  }
}
