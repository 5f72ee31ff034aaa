// Whatever a request threw, as one sentence with the cause and the next step.
import { z } from 'zod'
import { UserError } from '@shared/errors'
import type { MessageKey, MessageValues } from '@shared/i18n'
import { isObject } from '../settings/file'
import type { Endpoint } from './endpoint'
import { ModelFailure, type Remedy } from './model'
import { readServerError } from './server-error'

/** A failure whose cause is already known where it is thrown. */
export class Fault extends Error {
  constructor(
    readonly key: MessageKey,
    readonly values: MessageValues = {},
  ) {
    super(key)
  }
}

/** A body that came with a successful status, and is no reply. */
export class UnexpectedBody extends Error {
  constructor(readonly responseBody: string) {
    super('unexpected body')
  }
}

/** The SDK wraps what is thrown while it reads a body. */
function ownErrorIn(error: unknown): Fault | UnexpectedBody | undefined {
  if (error instanceof Fault || error instanceof UnexpectedBody) return error
  return error instanceof Error ? ownErrorIn(error.cause) : undefined
}

const optionalText = z.string().optional().catch(undefined)

/** The SDK's errors, the system's, and the plain objects that a server sends in mid-stream. */
const thrownSchema = z
  .object({
    name: optionalText,
    message: optionalText,
    code: z
      .union([z.string(), z.number().transform(String)])
      .optional()
      .catch(undefined),
    type: optionalText,
    statusCode: z.number().optional().catch(undefined),
    responseBody: optionalText,
    responseHeaders: z.record(z.string(), z.string()).optional().catch(undefined),
    /** An error event as the server sent it; `value` if the SDK did not know its shape. */
    data: z.unknown().optional(),
    value: z.unknown().optional(),
    cause: z.unknown().optional(),
  })
  .catch(({ value }) => ({ message: String(value) }))
type Thrown = z.output<typeof thrownSchema>

function describe(error: unknown): Thrown {
  const own = ownErrorIn(error)
  if (own instanceof UnexpectedBody) return { statusCode: 200, responseBody: own.responseBody }
  const thrown = thrownSchema.parse(error)
  const isEvent = isObject(error) && !(error instanceof Error) && thrown.data === undefined
  return isEvent ? { ...thrown, data: error } : thrown
}

const LONGEST_DETAIL = 500

const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_BODY_TIMEOUT)$/
const NO_CREDIT =
  /insufficient.(quota|balance|credit)|exceeded your current quota|credit balance|usage limit|spending cap|credits are depleted|billing.hard.limit/i
/** Gemini words a limit for a minute like a spent quota. Only the details tell them apart. */
const SHORT_LIMIT = /retryDelay|PerMinute|retry in [\d.]+m?s/
const LASTING_LIMIT = /PerDay|limit: 0\b/
const BUSY = /overloaded|rate.limit|\b(api|server)_error\b/i
const BAD_KEY = /(invalid|incorrect).(x-)?api.key|api.key.(not valid|invalid|expired)/i
const TOO_LONG =
  /context.(length|size|window|limit)|prompt is too long|request.too.large|input token count.*exceeds|maximum model length|n_ctx/i
const WINDOWS = [
  /maximum (?:context|model) length (?:is|of) (\d+)/, // OpenAI, OpenRouter, DeepSeek, vLLM
  /configured limit of (\d+)/, // OpenAI
  /too large.*?Limit (\d+)/, // OpenAI: more than a whole minute allows, so waiting cannot help
  /(?:tokens|\+ \d+) > (\d+)/, // Anthropic
  /tokens allowed \(?(\d+)/, // Gemini
  /(?:n_ctx"?: ?|context size \()(\d+)/, // llama.cpp
  /context length (?:of only|of|is only) (\d+)/, // LM Studio
]
const NO_MODEL =
  /model\b.*\b(not.found|not exist)|(invalid|unknown|not a valid|no such) model|model_not_found|"model: /i
/** LM Studio answers a wrong path with status 200. */
const NO_PATH =
  /^(\d+ )?(\w+ )?not found|not allowed|unexpected endpoint|(invalid|unknown) (request )?(url|path|route)|cannot post/i
/** A ChatGPT plan's own codes. A workspace's limit has a longer name with the same ending. */
const PLAN_CODES: [RegExp, MessageKey][] = [
  [/subscription_sharing_\w*usage_limit_exceeded/, 'chatgpt.limit'],
  [/subscription_sharing_user_not_eligible/, 'chatgpt.notEligible'],
  [/subscription_sharing_(usage|user)_unavailable/, 'models.busy'],
  [/subscription_sharing_(unsupported_capability|route_not_supported)/, 'chatgpt.unsupported'],
  [/subscription_sharing_invalid_user|chatpass_v2_/, 'chatgpt.refused'],
]
/** The usual advice is about keys and credit, and a plan has neither. */
const FOR_PLAN: Partial<Record<MessageKey, MessageKey>> = {
  'models.wrongKey': 'chatgpt.refused',
  'models.forbidden': 'chatgpt.forbidden',
  'models.quota': 'chatgpt.limit',
}
const WAITS: MessageKey[] = ['models.busy', 'models.dropped', 'models.endedEarly', 'models.stalled']

export function explain(error: unknown, endpoint: Endpoint, model = ''): ModelFailure {
  // Renewing a sign-in fails in words of its own.
  if (error instanceof ModelFailure) return error
  if (error instanceof UserError && typeof error.phrase !== 'string')
    return new ModelFailure(error.phrase.key, error.phrase.values)
  const thrown = describe(error)
  const root = rootOf(thrown)
  const { origin, pathname } = new URL(endpoint.baseUrl)
  const own = ownErrorIn(error)
  const fault = own instanceof Fault ? own : undefined
  const detail = String(fault?.values.detail ?? serverMessage(thrown) ?? root.code ?? root.message ?? '')
  const key = fault?.key ?? (endpoint.isPlan ? classifyForPlan : classify)(thrown, root, endpoint)
  // OpenAI's support asks for this id.
  const requestId =
    endpoint.isPlan && (thrown.responseHeaders?.['x-oai-request-id'] ?? thrown.responseHeaders?.['x-request-id'])
  const values = {
    ...fault?.values,
    address: origin + pathname.replace(/\/$/, ''),
    model,
    variable: endpoint.key?.variable ?? '',
    detail: formatDetail(requestId ? `${detail.replace(/\.$/, '')}; ${requestId}` : detail, endpoint),
  }
  return new ModelFailure(key, values, remedyFor(key, thrown))
}

/** What the server said if it found the request itself wrong, or else nothing. */
export function refusalIn(error: unknown): string {
  const thrown = thrownSchema.parse(error)
  return [400, 422].includes(thrown.statusCode ?? 0) && !TOO_LONG.test(textOf(thrown)) ? textOf(thrown) : ''
}

/** Whether the server found the request's `max_tokens` too large, for the model or beside the prompt. */
export function refusesOutputLimit(error: unknown): boolean {
  const thrown = describe(error)
  return [400, 422].includes(statusOf(thrown)) && /max.(completion.|output.|new.)?tokens/i.test(textOf(thrown))
}

const bodyOf = ({ responseBody, data, value }: Thrown): string => responseBody ?? JSON.stringify(data ?? value ?? null)

const textOf = (thrown: Thrown): string => [bodyOf(thrown), thrown.message, thrown.code, thrown.type].join(' ')

/** `Retry-After` holds seconds or a date. Gemini, and any server in mid-stream, names the time in the error. */
function retryAfterMs(thrown: Thrown): number | undefined {
  const { 'retry-after-ms': exact, 'retry-after': after = '' } = thrown.responseHeaders ?? {}
  const [, amount, unit] = /(?:"retryDelay":\s*"|(?:retry|try again) in )([\d.]+)(m?s)/.exec(textOf(thrown)) ?? []
  const named = Number(amount) * (unit === 's' ? 1000 : 1)
  const header = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now()
  return [Number(exact), header, named].find((ms) => ms > 0)
}

function remedyFor(key: MessageKey, thrown: Thrown): Remedy | undefined {
  if (WAITS.includes(key)) return { kind: 'wait', afterMs: retryAfterMs(thrown) }
  if (key === 'models.unreachable' || key === 'models.proxyFailed') return { kind: 'wait', unreachable: true }
  if (key !== 'models.contextFull') return undefined
  const text = textOf(thrown)
  return { kind: 'compact', window: WINDOWS.map((pattern) => Number(pattern.exec(text)?.[1])).find(Boolean) }
}

/**
 * The error's own code counts before the status that it came with, which is 200 in mid-stream and often 500 from a gateway.
 * A named code does not count before any other status, since DeepSeek calls every error an invalid request.
 */
function statusOf(thrown: Thrown): number {
  const { status, namedStatus } = readServerError(bodyOf(thrown))
  const sent = thrown.statusCode ?? 0
  return status ?? (sent < 300 || sent === 500 ? namedStatus : undefined) ?? sent
}

function classify(thrown: Thrown, root: Thrown, { key }: Endpoint): MessageKey {
  const status = statusOf(thrown)
  const text = textOf(thrown)
  if (root.name === 'ProxyError') return 'models.proxyFailed'
  if (BROKEN.test(root.code ?? '') || /without a finish reason/.test(text)) return 'models.dropped'
  if (!status && thrown.cause && /fetch failed|cannot connect/i.test(text)) return 'models.unreachable'
  if (status === 429 && LASTING_LIMIT.test(text)) return 'models.quota'
  if (status === 429 && SHORT_LIMIT.test(text)) return 'models.busy'
  if (status === 402 || NO_CREDIT.test(text)) return 'models.quota'
  if (status === 401 || BAD_KEY.test(text) || (status === 403 && !key)) {
    return !key ? 'models.keyRequired' : key.variable ? 'models.wrongKeyInVariable' : 'models.wrongKey'
  }
  if (status === 403) return 'models.forbidden'
  // This check precedes those of the status, because local servers report a full context as their own error.
  if (status === 413 || (status === 429 ? /request too large/i : TOO_LONG).test(text)) return 'models.contextFull'
  if (status === 408 || status === 429 || (status >= 500 && status !== 501)) return 'models.busy'
  if (status < 400 && BUSY.test(text)) return 'models.busy'
  if (NO_MODEL.test(text)) return 'models.unknownModel'
  const { words } = readServerError(bodyOf(thrown))
  const mayBeAddress = [200, 404, 405, 501].includes(status) && (!words || NO_PATH.test(words))
  const isRedirect = status >= 300 && status < 400
  return isRedirect || (mayBeAddress && (status !== 200 || thrown.responseBody)) ? 'models.noApi' : 'models.failed'
}

function classifyForPlan(thrown: Thrown, root: Thrown, endpoint: Endpoint): MessageKey {
  const usual = classify(thrown, root, endpoint)
  return PLAN_CODES.find(([code]) => code.test(textOf(thrown)))?.[1] ?? FOR_PLAN[usual] ?? usual
}

const rootOf = (thrown: Thrown): Thrown => (thrown.cause ? rootOf(thrownSchema.parse(thrown.cause)) : thrown)

function serverMessage(thrown: Thrown): string | undefined {
  const { statusCode, message, name } = thrown
  const { words } = readServerError(bodyOf(thrown))
  if (words) return words
  if (!name && message) return message
  if (thrown.responseBody?.trimStart().startsWith('{')) return thrown.responseBody
  return statusCode && (statusCode >= 300 || !name) ? `HTTP ${statusCode}` : undefined
}

/** The server's words, fit to stand in brackets. Some servers quote the key. */
function formatDetail(detail: string, { key, baseUrl }: Endpoint): string {
  const secrets = [key?.value, new URL(baseUrl).password].filter((secret) => !!secret)
  const safe = secrets.reduce((text: string, secret = '') => text.replaceAll(secret, '…'), detail)
  const line = safe.replace(/[\s\p{Cc}]+/gu, ' ').replace(/^ |[. ]+$/g, '')
  return line.length > LONGEST_DETAIL ? `${line.slice(0, LONGEST_DETAIL).toWellFormed()}…` : line
}
