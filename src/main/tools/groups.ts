import type { ToolGroup } from '../api/tool'

export const memoryGroup: ToolGroup = {
  name: 'memory',
  description: 'wake, forget, zoom and compress notes; read an earlier conversation',
}

export const documentsGroup: ToolGroup = {
  name: 'documents',
  description: 'write a design, plan or review; record progress; git_diff',
  isLoaded: ({ mode }) => ['design', 'plan', 'review'].includes(mode),
}

export const languageGroup: ToolGroup = { name: 'language', description: 'get_diagnostics, rename_symbol' }
