// What language servers and MCP servers need to know of the project that they are started for.
import type { Settings } from '@shared/settings'
import type { LanguageProject } from '../language'
import type { McpProject } from '../mcp'
import { keyVariables } from '../models'
import type { Services } from './crew'
import { ownTools } from '../runtime/own-tools'
import { isTrusted } from '../workspace/grants'

export const serverProjectOf = (
  { storage, terminal }: Pick<Services, 'storage' | 'terminal'>,
  root: string,
  settings: Settings,
): LanguageProject & McpProject => ({
  root,
  settings,
  ownGroups: ownTools.flatMap(({ group }) => group?.name ?? []),
  isTrusted: () => isTrusted(storage, root),
  childEnvironment: () => terminal.childEnvironment({ shell: settings.shell, hiddenVariables: keyVariables(settings) }),
})
