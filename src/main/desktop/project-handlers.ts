import type { projectChannels } from '@shared/channels/project'
import { t } from '@shared/i18n'
import { projectScripts } from '../customization/scripts'
import { pickPath } from './file-dialogs'
import type { Handlers } from './handlers'
import { savePreset } from './settings'

export const projectHandlers: Handlers<keyof typeof projectChannels> = {
  'project.pick': async (desk, _input, window) => {
    const folder = await pickPath(window, {
      title: t('ui.openFolder'),
      properties: ['openDirectory', 'createDirectory'],
    })
    if (folder) desk.openFolder(folder)
  },
  'project.open': (desk, { projectId }) => desk.openFolder(desk.rootOf(projectId)),
  'project.scripts': (desk, { projectId }) => projectScripts(desk.rootOf(projectId)),
  'project.setUp': (desk, { projectId, preset, rules }) =>
    desk.change(() => {
      const root = desk.rootOf(projectId)
      if (preset) savePreset(desk.core, preset)
      desk.core.saveRules(root, rules)
      desk.markIntroduced(root)
    }),
  'project.trust': (desk, { projectId, digest }) =>
    desk.change(() => {
      const root = desk.rootOf(projectId)
      desk.core.setTrust(root, digest)
      desk.core.mcp.follow(desk.core.serverProject(root))
    }),
  'rule.remove': (desk, { projectId, ruleId }) =>
    desk.change(() => desk.core.removeRule(desk.rootOf(projectId), ruleId)),
}
