// The core tools, and those of the built-in extensions.
import type { Extension } from '../api/extension'
import type { Tool } from '../api/tool'
import { withDefaults } from '../customization/extensions/bind'
import { code } from '../extensions/code'
import { computer } from '../extensions/computer'
import { media } from '../extensions/media'
import { patch } from '../extensions/patch'
import { web } from '../extensions/web'
import { coreTools } from '../tools'

const builtIn: Extension[] = [patch, media, web, code, computer]

export const ownTools: Tool[] = [...coreTools, ...builtIn.flatMap(({ tools = [] }) => tools.map(withDefaults))]
