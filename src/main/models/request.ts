// One request to a model's server, and its reply.
import type { JSONSchema7, LanguageModelV4CallOptions, LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import type { Endpoint } from './endpoint'
import { explain, Fault } from './failure'
import { createReplyMeter } from './limits'
import { markRounded } from './long-numbers'
import type { Delta, ModelRequest, Reply, ToolSpec } from './model'
import { toPrompt } from './prompt'
import type { Client, Protocol } from './protocol'
import { watchSilence } from './silence'
import { readReply } from './stream'

/** What is known of a model, from the settings, its server or the catalogue. */
export interface ModelFacts {
  vision: boolean
  contextWindow: number
  maxOutputTokens?: number
  costOf(counts: Pick<Reply, 'usage' | 'cacheWriteTokens'>): number | undefined
}

export interface ServedModel {
  /** `PROVIDER/ID`. */
  name: string
  id: string
  endpoint: Endpoint
  protocol: Protocol
  facts: ModelFacts
}

/** A client whose requests go through whatever `send` is at the time. */
interface Connection {
  client: Client
  send: typeof fetch
}

const idleConnections = new WeakMap<ServedModel, Connection>()

function connect({ id, endpoint, protocol }: ServedModel): Connection {
  const client = protocol.connect({ ...endpoint, fetch: (input, init) => connection.send(input, init) }, id)
  const connection = { client, send: endpoint.fetch }
  return connection
}

/** An SDK builds and compiles its schemas for each client, so a client is used again, by one request at a time. */
async function openStream(model: ServedModel, send: typeof fetch, options: LanguageModelV4CallOptions) {
  const connection = idleConnections.get(model) ?? connect(model)
  idleConnections.delete(model)
  connection.send = send
  const result = await connection.client.doStream(options)
  idleConnections.set(model, connection)
  return result
}

export async function requestReply(
  model: ServedModel,
  { system, entries, tools, effort, maxOutputTokens }: ModelRequest,
  onDelta: (delta: Delta) => void,
  signal: AbortSignal,
): Promise<Reply> {
  const { name, id, endpoint, protocol, facts } = model
  const prompt = toPrompt(system, entries, { ...protocol, vision: facts.vision, model: name })
  const failed = new AbortController()
  const watch = watchSilence(endpoint.baseUrl, onDelta, (fault) => failed.abort(fault))
  const meter = createReplyMeter(endpoint.fetch, facts.contextWindow, watch)
  try {
    const { stream, response } = await openStream(model, meter.fetch, {
      ...protocol.callOptions(id, effort),
      prompt: protocol.markForCache?.(prompt) ?? prompt,
      tools: tools.map((tool) => toFunction(tool, protocol)),
      maxOutputTokens: maxOutputTokens
        ? Math.min(maxOutputTokens, facts.maxOutputTokens ?? Infinity)
        : facts.maxOutputTokens,
      abortSignal: AbortSignal.any([signal, failed.signal]),
    })
    if (response?.headers?.['content-type']?.includes('html')) {
      await stream.cancel()
      throw new Fault('models.wrongAddress')
    }
    const { cacheWriteTokens, ...reply } = await readReply(stream, entries, onDelta, meter)
    if (protocol.roundsNumbers || /gemini/i.test(id)) markRounded(reply.parts)
    const costUsd = facts.costOf({ usage: reply.usage, cacheWriteTokens })
    if (costUsd !== undefined) reply.usage.costUsd = costUsd
    return reply
  } catch (error) {
    const cause: unknown = failed.signal.aborted ? failed.signal.reason : error
    // A server would go on writing, and charging, for as long as the connection is open.
    failed.abort()
    signal.throwIfAborted()
    throw explain(cause, endpoint, id)
  } finally {
    watch.stop()
  }
}

const toFunction = ({ name, description, parameters }: ToolSpec, protocol: Protocol): LanguageModelV4FunctionTool => ({
  type: 'function',
  name,
  description,
  inputSchema: (protocol.toolSchema?.(parameters) ?? parameters) as JSONSchema7,
})
