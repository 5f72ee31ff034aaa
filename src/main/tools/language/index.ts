import type { Tool } from '../../api/tool'

export const languageTools: Tool[] = []
