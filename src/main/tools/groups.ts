import type { ToolGroup } from '../api/tool'

export const memoryGroup: ToolGroup = {
  name: 'memory',
  description: 'wake, forget, zoom and compress notes; read an earlier conversation',
}
