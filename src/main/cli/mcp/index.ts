// `outrigger mcp`: our tools for other agents, over MCP on stdio.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  Server,
  type ClientCapabilities,
  type Implementation,
  type Tool,
} from '@modelcontextprotocol/server'
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { UsageError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import { version } from '../../../../package.json'
import { FILE_LIMIT } from '../../api/files'
import type { Serving } from '../../conversation/serving'
import { onInterrupt } from '../console'
import { tell } from '../report'
import { assertValid, parseFlags, projectOf, withCore } from '../subcommand'
import { createJobs } from './jobs'

/** The SDK checks these fields, and leaves them untyped. */
interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities
  [CLIENT_INFO_META_KEY]?: Implementation
}

function createServer(serving: Serving, jobs: ReturnType<typeof createJobs>, root: string, yes?: boolean): Server {
  const server = new Server(
    { name: 'outrigger', version },
    { capabilities: { tools: {} }, instructions: `These tools work in the project ${root}. Paths are relative to it.` },
  )
  server.setRequestHandler('tools/list', () => ({
    tools: serving.tools().map(({ name, description, parameters, isReadOnly }) => ({
      name,
      description,
      inputSchema: parameters as Tool['inputSchema'],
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
  return withCore(async (core) => {
    const project = projectOf(core, values.project)
    const loaded = core.settings(project.root)
    for (const warning of loaded.warnings) tell(say(warning))
    assertValid(loaded)
    const serving = await core.serveTools(project)
    const closing = new AbortController()
    const jobs = createJobs(core, serving, closing.signal)
    const connection = serveStdio(() => createServer(serving, jobs, project.root, values.yes), {
      transport: new StdioServerTransport(undefined, undefined, { maxBufferSize: 4 * FILE_LIMIT.editBytes }),
      onerror: (error) => tell(error.message),
    })
    await new Promise<void>((over) => {
      process.stdin.on('end', over).on('close', over).on('pause', over)
      onInterrupt(over)
    })
    closing.abort()
    await jobs.ended()
    await connection.close()
    return 0
  })
}
