import type { ExtensionTool } from '../../../api'

export const browserTools: ExtensionTool[] = []
