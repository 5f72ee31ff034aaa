// Whatever a request threw, as one sentence with the cause and the next step.
import { z } from 'zod'
import type { MessageKey } from '@shared/i18n'
import type { Endpoint } from './endpoint'
import { ModelFailure, type Remedy } from './model'

/** A failure whose cause is already known where it is thrown. */
export class Fault extends Error {
  constructor(readonly key: MessageKey) {
    super(key)
  }
}

const optionalText = z.string().optional().catch(undefined)

/** The SDK's errors, the system's, and the plain objects that a server sends in mid-stream. */
const thrownSchema = z
  .object({
    name: optionalText,
    message: optionalText,
    code: optionalText,
    type: optionalText,
    statusCode: z.number().optional().catch(undefined),
    responseBody: optionalText,
    responseHeaders: z.record(z.string(), z.string()).optional().catch(undefined),
    cause: z.unknown().optional(),
  })
  .catch(({ value }) => ({ message: String(value) }))
type Thrown = z.output<typeof thrownSchema>

const bodySchema = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform((body) => body.error.message),
  z.object({ error: z.string() }).transform((body) => body.error),
  z.object({ message: z.string() }).transform((body) => body.message),
  z.object({ detail: z.string() }).transform((body) => body.detail),
])

const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_BODY_TIMEOUT)$/
const NO_CREDIT = /insufficient.(quota|balance|credit)|exceeded your current quota|credit balance|usage limit/i
const BAD_KEY = /(invalid|incorrect).(x-)?api.key|api.key.(not valid|invalid)/i
const TOO_LONG = /context.(length|size|window)|prompt is too long|request_too_large/i
const NO_MODEL =
  /model\b.*\b(not.found|not exist)|(invalid|unknown|not a valid|no such) model|model_not_found|"model: /i

export function explain(error: unknown, endpoint: Endpoint, model = ''): ModelFailure {
  const thrown = thrownSchema.parse(error)
  const root = rootOf(thrown)
  const { origin, pathname } = new URL(endpoint.baseUrl)
  const detail = serverMessage(thrown) ?? root.code ?? root.message ?? ''
  const key = error instanceof Fault ? error.key : classify(thrown, root, endpoint)
  const values = {
    address: origin + pathname.replace(/\/$/, ''),
    model,
    variable: endpoint.key?.variable ?? '',
    detail: clause(detail, endpoint),
  }
  return new ModelFailure(key, values, remedyFor(key, thrown, detail))
}

/** `Retry-After` holds seconds or a date. */
function retryAfterMs({ responseHeaders }: Thrown): number | undefined {
  const value = responseHeaders?.['retry-after'] ?? ''
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()
  return ms > 0 ? ms : undefined
}

function remedyFor(key: MessageKey, thrown: Thrown, detail: string): Remedy | undefined {
  if (key === 'models.busy' || key === 'models.dropped') return { kind: 'wait', afterMs: retryAfterMs(thrown) }
  if (key === 'models.unreachable') return { kind: 'wait', unreachable: true }
  const window = /maximum context length is (\d+)/.exec(detail)?.[1]
  if (key === 'models.contextFull') return { kind: 'compact', window: window ? Number(window) : undefined }
}

function classify(thrown: Thrown, root: Thrown, { key }: Endpoint): MessageKey {
  const status = thrown.statusCode ?? 0
  const said = [thrown.responseBody, thrown.message, thrown.code, thrown.type].join(' ')
  if (BROKEN.test(root.code ?? '') || /without a finish reason/.test(said)) return 'models.dropped'
  if (!status && thrown.cause && /fetch failed|cannot connect/i.test(said)) return 'models.unreachable'
  if (status === 402 || NO_CREDIT.test(said)) return 'models.quota'
  if (status === 401 || BAD_KEY.test(said) || (status === 403 && !key)) {
    return !key ? 'models.keyRequired' : key.variable ? 'models.wrongKeyInVariable' : 'models.wrongKey'
  }
  if (status === 403) return 'models.forbidden'
  if ([408, 429, 500, 502, 503, 504, 529].includes(status) || /overloaded/i.test(said)) return 'models.busy'
  if (status === 413 || TOO_LONG.test(said)) return 'models.contextFull'
  if (NO_MODEL.test(said)) return 'models.unknownModel'
  if ([404, 405, 501].includes(status) || (status >= 300 && status < 400)) return 'models.wrongAddress'
  return 'models.failed'
}

const rootOf = (thrown: Thrown): Thrown => (thrown.cause ? rootOf(thrownSchema.parse(thrown.cause)) : thrown)

function serverMessage({ responseBody, statusCode, message, name }: Thrown): string | undefined {
  try {
    return bodySchema.parse(JSON.parse(responseBody ?? ''))
  } catch {
    if (statusCode && statusCode >= 300) return `HTTP ${statusCode}`
    return name ? undefined : message
  }
}

/** The server's words, fit to stand in brackets. Some servers quote the key. */
function clause(detail: string, { key, baseUrl }: Endpoint): string {
  const secrets = [key?.value, new URL(baseUrl).password].filter((secret) => !!secret)
  const safe = secrets.reduce((text: string, secret = '') => text.replaceAll(secret, '…'), detail)
  const line = safe.replace(/[\s\p{Cc}]+/gu, ' ').replace(/^ |[. ]+$/g, '')
  return line.length > 200 ? `${line.slice(0, 200).toWellFormed()}…` : line
}
