// What an error's body says: the server's own words, and its own code.
import { parseJson } from '@shared/errors'
import { isObject, type Json } from '../settings/file'

export interface ServerError {
  /** The message, and after it that of the provider behind a gateway. */
  words?: string
  /** A code in the body that is an HTTP status. */
  status?: number
  /** The HTTP status that a named code or type stands for. */
  namedStatus?: number
}

/** The names of Anthropic, OpenAI, Google, llama.cpp and vLLM. */
const NAMED_CODES: [RegExp, number][] = [
  [/^(rate_?limit|resource_exhausted|too_many_requests|slow_down)/i, 429],
  [/overloaded|unavailable|timeout|deadline_exceeded|^(api|server)_error$|^internal/i, 503],
  [/^(authentication|unauthenticated)/i, 401],
  [/^billing/i, 402],
  [/^permission/i, 403],
  [/^not_?found/i, 404],
  [/^(invalid|bad_?request|failed_precondition)|content_(filter|policy)/i, 400],
]

/** The objects that describe the error, the innermost first. Gemini may wrap it in a list, and Responses in a response. */
function layersOf(value: unknown): Json[] {
  if (Array.isArray(value)) return layersOf(value[0])
  if (typeof value === 'string') return [{ message: value }]
  return isObject(value) ? [...layersOf(value.error ?? value.response ?? value.detail), value] : []
}

const isText = (value: unknown): value is string => typeof value === 'string' && /\S/.test(value)

export function readServerError(body: string): ServerError {
  const json = parseJson(body)
  // A proxy's page has no words worth showing.
  if (json === undefined) return { words: /^\s*($|<)/.test(body) ? undefined : body }
  const layers = layersOf(json)
  const messages = layers.map(({ message, msg }) => message ?? msg).filter(isText)
  // OpenRouter says only "Provider returned error", and keeps the provider's answer here.
  const raw = layers.map(({ metadata }) => (isObject(metadata) ? metadata.raw : undefined)).find(Boolean)
  const behind = raw ? readServerError(isText(raw) ? raw : JSON.stringify(raw)).words : undefined
  const codes = layers.flatMap(({ code, status, status_code, type }) => [code, status, status_code, type])
  return {
    words: [...new Set([...messages.reverse(), behind])].filter(isText).join(': ') || undefined,
    status: codes.map(Number).find((code) => code >= 400 && code < 600),
    namedStatus: codes
      .filter(isText)
      .map((code) => NAMED_CODES.find(([name]) => name.test(code))?.[1])
      .find(Boolean),
  }
}
