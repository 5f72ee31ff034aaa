import type { ToolGroup } from '../../api'

export const group: ToolGroup = { name: 'computer', description: 'drive a browser to check a page; the desktop' }
