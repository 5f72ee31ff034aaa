// A server's tools, as a group of ours.
import type { Tool as ListedTool } from '@modelcontextprotocol/client'
import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { Tool, ToolGroup, ToolSource } from '../api/tool'
import { groupNameOf, prefixOf, toolNameOf } from './names'
import { outputOf } from './output'
import { portableSchema } from './schema'
import type { Server } from './server'

const anyArguments = z.looseObject({})

function toolOf(server: Server, group: ToolGroup, listed: ListedTool): Tool {
  const label = phrase('mcp.call', { server: server.name, tool: listed.name })
  return {
    name: toolNameOf(server.name, listed.name),
    label,
    group,
    description: listed.description || (listed.title ?? listed.name),
    schema: anyArguments,
    foreignSchema: portableSchema(listed.inputSchema),
    uses: ['action'],
    // The hint is only the server's word, so it opens the other modes but spares no question.
    modes: listed.annotations?.readOnlyHint ? undefined : ['code'],
    title: () => label,
    needs: (args) => [{ kind: 'action', text: JSON.stringify(args, null, 2) }],
    run: async (args, { signal }) => outputOf(await server.call(listed.name, args, signal)),
  }
}

export function sourceOf(server: Server, ownGroups: string[]): ToolSource {
  const { name, settings } = server
  const group = {
    name: groupNameOf(name, ownGroups),
    description: settings.description ?? `the tools of the MCP server ${name}`,
  }
  return {
    group,
    owns: (tool) => tool.startsWith(prefixOf(name)),
    load: async (signal) => (await server.tools(signal)).map((listed) => toolOf(server, group, listed)),
  }
}
