import type { settingsChannels } from '@shared/channels/settings'
import { UserError } from '@shared/errors'
import type { Desk } from './desk'
import type { Handlers } from './handlers'
import { saveChanges, savePreset } from './settings'

export function chooseModel({ core, refresh, project }: Desk, model: string): void {
  core.saveSettings([{ path: ['model'], value: model }])
  refresh()
  if (core.settings(project()?.root).settings.model !== model) throw new UserError('picker.overridden')
}

export const settingsHandlers: Handlers<keyof typeof settingsChannels> = {
  'settings.refresh': (desk) => desk.refresh(),
  'settings.change': (desk, change) => desk.change(() => saveChanges(desk.core, [change])),
  'settings.preset': (desk, { preset }) => desk.change(() => savePreset(desk.core, preset)),
}
