// One request, within the limits on size and time.
import { formatSize, ToolError, type HttpRequest, type Route, type ToolContext } from '../../api'

const MAX_BYTES = 10 * 1024 ** 2
const MAX_SECONDS = 30

export interface Download {
  status: number
  headers: Headers
  /** The body is empty unless the request succeeded. */
  bytes: Uint8Array
}

async function bodyOf(url: URL, { body, headers }: Response): Promise<Uint8Array> {
  const tooLarge = new ToolError(`${url.host} sends more than ${formatSize(MAX_BYTES)}`, {
    advice: 'Look for a smaller source.',
  })
  if (Number(headers.get('content-length')) > MAX_BYTES) throw tooLarge
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_BYTES) throw tooLarge
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0])
  if (!(error instanceof Error)) return String(error)
  return error.cause instanceof Error ? causeOf(error.cause) : error.message
}

export async function download(
  url: URL,
  request: Omit<HttpRequest, 'signal'>,
  context: ToolContext,
  route?: Route,
): Promise<Download> {
  const ending = new AbortController()
  const timer = setTimeout(() => ending.abort(), MAX_SECONDS * 1000)
  const signal = AbortSignal.any([context.signal, ending.signal])
  try {
    const headers = { 'user-agent': 'Mozilla/5.0 (compatible; Outrigger)', ...request.headers }
    const response = await context.network.fetch(url, { ...request, headers, signal }, route)
    const bytes = response.ok ? await bodyOf(url, response) : new Uint8Array()
    return { status: response.status, headers: response.headers, bytes }
  } catch (error) {
    if (error instanceof ToolError || context.signal.aborted) throw error
    const cause = signal.aborted ? `it took more than ${MAX_SECONDS} seconds` : causeOf(error)
    throw new ToolError(`The request to ${url.host} failed: ${cause}`, {
      advice: 'Check the address, or try again later.',
    })
  } finally {
    clearTimeout(timer)
    ending.abort()
  }
}
