import type { Tool } from '../../api/tool'

export const memoryTools: Tool[] = []
