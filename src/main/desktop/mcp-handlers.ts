import type { mcpChannels } from '@shared/channels/mcp'
import type { Handlers } from './handlers'

export const mcpHandlers: Handlers<keyof typeof mcpChannels> = {
  'mcp.status': ({ core, rootOf }, { projectId, name }) =>
    core.mcp.statusOf(core.serverProject(rootOf(projectId))).find((status) => status.name === name),
  'mcp.connect': async ({ core, rootOf }, { projectId, name }) => {
    await core.mcp.connect(core.serverProject(rootOf(projectId)), name)
  },
}
