import { z } from 'zod'
import type { Phrase } from '../i18n'
import { projectId, takes } from './takes'

/** It holds no value of the server's `env` or `headers`. */
export interface McpStatus {
  name: string
  state: 'disabled' | 'idle' | 'connecting' | 'connected' | 'failed'
  /** Why it has failed. */
  problem?: Phrase
  /** As last listed. `name` is ours, and `label` the server's. */
  tools: { name: string; label: string; description: string }[]
  log: string[]
}

const server = z.strictObject({ projectId, name: z.string() })

export const mcpChannels = {
  'mcp.status': takes(server).gives<McpStatus | undefined>(),
  /** Starts it, or starts it afresh. */
  'mcp.connect': takes(server).gives(),
}
