import type { Finding } from '@shared/channels/doctor'
import { say } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { createLanguages, type LanguageProject } from '../language'
import type { Subject } from '.'
import { finding } from './finding'

const LOG_LINES = 4

export async function checkLanguages(project: LanguageProject): Promise<Finding[]> {
  const languages = createLanguages()
  const servers = await languages.status(project).finally(() => languages.close())
  if (servers.length === 0) return [finding('info', 'doctor.none')]
  return servers.map(({ name, state, install, extensions }) => {
    const values = { name, install, extensions: extensions.join(' ') }
    if (state === 'untrusted')
      return finding('info', 'doctor.language.untrusted', values, 'doctor.language.untrusted.fix')
    if (state === 'answers') return finding('ok', 'doctor.language.ok', values)
    if (state === 'fails') return finding('warning', 'doctor.language.fails', values, 'doctor.language.missing.fix')
    const isExpected = name === 'typescript' || Object.hasOwn(project.settings.languageServers, name)
    return finding(isExpected ? 'warning' : 'info', 'doctor.language.missing', values, 'doctor.language.missing.fix')
  })
}

export async function checkMcp({ core, root }: Subject, settings: Settings): Promise<Finding[]> {
  if (Object.keys(settings.mcpServers).length === 0) return [finding('info', 'doctor.none')]
  if (!core || !root) return [finding('info', 'doctor.mcp.unchecked')]
  const project = core.serverProject(root)
  return Promise.all(
    core.mcp.statusOf(project).map(async (before): Promise<Finding> => {
      // Connecting starts a server afresh, and a conversation may be using it.
      const isDown = before.state === 'idle' || before.state === 'failed'
      const { name, state, problem, tools, log } = isDown ? await core.mcp.connect(project, before.name) : before
      if (state === 'connected') return finding('ok', 'doctor.mcp.ok', { name, count: tools.length })
      if (state === 'disabled' || state === 'connecting') return finding('info', `doctor.mcp.${state}`, { name })
      // The log ends with the problem itself. What the server wrote before that says more.
      const cause = log.slice(-LOG_LINES - 1, -1).join(' ↵ ') || say(problem ?? '')
      return finding('error', 'doctor.mcp.failed', { name, cause }, 'doctor.mcp.failed.fix')
    }),
  )
}
