import type { ExtensionTool } from '../../../api'

export const desktopTools: ExtensionTool[] = []
