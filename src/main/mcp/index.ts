import type { Settings } from '@shared/settings'
import type { ToolSource } from '../api/tool'
import type { Shelter } from '../terminal/shelter'

export interface McpProject {
  root: string
  settings: Settings
  shelter: () => Promise<Shelter>
}

export interface McpServers {
  sourcesOf(project: McpProject): ToolSource[]
  close(): Promise<void>
}

export const createMcpServers = (): McpServers => ({ sourcesOf: () => [], close: () => Promise.resolve() })
