// `outrigger mcp`: our tools for other agents, over MCP on stdio.
import { randomUUID } from 'node:crypto'
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  inputRequired,
  inputResponse,
  Server,
  type CallToolResult,
  type ClientCapabilities,
  type Implementation,
  type InputRequiredResult,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server'
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import type { ToolResult } from '@shared/conversation'
import { phraseOf, UsageError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import type { Answer, Ask } from '@shared/questions'
import { version } from '../../../package.json'
import { FILE_LIMIT } from '../api/files'
import { openCore } from '../app'
import type { Core } from '../app/core'
import type { ServedCall, Serving } from '../app/serving'
import { parseFlags, projectOf } from './flags'
import { printable } from './printable'
import { linesOf } from './question-text'
import { tell } from './report'

/** A client may drop a question without a word, and its call must not wait for ever. */
const ANSWER_MS = 10 * 60_000

/** The SDK checks these fields, and leaves them untyped. */
interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities
  [CLIENT_INFO_META_KEY]?: Implementation
}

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

function createJobs(core: Core, serving: Serving, closing: AbortSignal) {
  const waiting = new Map<string, Job>()
  const running = new Set<Promise<unknown>>()

  const askFor =
    (job: Job): Ask =>
    async (question, signal) => {
      const message = printable((await linesOf(core, question)).map(([, text]) => text).join('\n'))
      signal.throwIfAborted()
      const [requestState, answered] = [randomUUID(), Promise.withResolvers<Answer>()]
      const timer = setTimeout(() => job.stop.abort(), ANSWER_MS)
      signal.addEventListener('abort', () => answered.reject(signal.reason))
      waiting.set(requestState, Object.assign(job, { answer: answered.resolve }))
      const approval = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties: {} } })
      job.outcome.resolve(inputRequired({ inputRequests: { approval }, requestState }))
      return answered.promise.finally(() => (clearTimeout(timer), waiting.delete(requestState)))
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
        .then((result) => (job.outcome.resolve(result), running.delete(done)))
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

function createServer(serving: Serving, jobs: ReturnType<typeof createJobs>, root: string, yes?: boolean): Server {
  const server = new Server(
    { name: 'outrigger', version },
    { capabilities: { tools: {} }, instructions: `These tools work in the project ${root}. Paths are relative to it.` },
  )
  server.setRequestHandler('tools/list', () => ({
    tools: serving.tools().map(({ name, description, parameters, isReadOnly }) => ({
      ...{ name, description, inputSchema: parameters as Tool['inputSchema'] },
      annotations: { readOnlyHint: isReadOnly, openWorldHint: false },
    })),
  }))
  server.setRequestHandler('tools/call', ({ params }, context) => {
    const state = context.mcpReq.requestState<string>()
    if (state !== undefined) return jobs.resume(state, context)
    // Newer clients describe themselves in every request, older ones once.
    const envelope: Envelope | undefined = context.mcpReq.envelope
    const { elicitation } = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {}
    const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion()
    const title = t('cli.mcp.title', { client: client?.name.slice(0, 60) ?? 'MCP' })
    const canAsk = elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined)
    return jobs.start({ name: params.name, args: params.arguments, title, yes }, canAsk, context)
  })
  return server
}

export async function mcp(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, { yes: { type: 'boolean' } })
  if (positionals.length > 0) throw new UsageError('cli.mcp.noPath')
  const core = await openCore()
  try {
    const project = projectOf(core, values.project)
    const { errors, warnings } = core.settings(project.root)
    for (const note of [...core.recovered, ...warnings]) tell(say(note))
    if (errors.length > 0) throw new UsageError('error.verbatim', { text: errors.map(say).join('\n') })

    const [serving, closing] = [await core.serveTools(project), new AbortController()]
    const jobs = createJobs(core, serving, closing.signal)
    const connection = serveStdio(() => createServer(serving, jobs, project.root, values.yes), {
      transport: new StdioServerTransport(undefined, undefined, { maxBufferSize: 4 * FILE_LIMIT.editBytes }),
      onerror: (error) => tell(error.message),
    })
    await new Promise((over) => {
      process.stdin.on('end', over).on('close', over).on('pause', over)
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, over)
    })
    closing.abort()
    await jobs.ended()
    await connection.close()
    return 0
  } finally {
    await core.close()
  }
}
