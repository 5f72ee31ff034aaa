// The core tools, and those of the built-in extensions.
import type { Extension, ExtensionTool } from '../api/extension'
import type { Tool } from '../api/tool'
import { code } from '../extensions/code'
import { computer } from '../extensions/computer'
import { media } from '../extensions/media'
import { patch } from '../extensions/patch'
import { web } from '../extensions/web'
import { coreTools } from '../tools'

const builtIn: Extension[] = [patch, media, web, code, computer]

export const withDefaults = (tool: ExtensionTool): Tool => ({
  label: tool.name,
  title: () => tool.label ?? tool.name,
  uses: [tool.needs ? 'write' : 'action'],
  modes: tool.uses ? undefined : ['code'],
  needs: (args) => [{ kind: 'action', text: JSON.stringify(args, null, 2) }],
  ...tool,
})

export const ownTools: Tool[] = [...coreTools, ...builtIn.flatMap(({ tools = [] }) => tools.map(withDefaults))]
