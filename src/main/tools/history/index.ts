import type { Tool } from '../../api/tool'

export const historyTools: Tool[] = []
