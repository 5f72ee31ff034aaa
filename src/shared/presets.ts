// Three starting points for how much runs unasked.
import type { ValueChange } from './setting-changes'
import type { PermissionKey, Settings } from './settings'

export const presets = ['ask', 'edits', 'sandbox'] as const
export type Preset = (typeof presets)[number]

type Affected = Pick<Settings, 'permissions' | 'tools' | 'sandbox'>

/** What would make `settings` that preset. A `deny` is never among it, nor is a list. */
export function presetChanges(preset: Preset, { permissions, tools, sandbox }: Affected): ValueChange[] {
  const changes: ValueChange[] = []
  for (const key of Object.keys(permissions) as PermissionKey[]) {
    const value = key === 'cwdReadFile' || (key === 'cwdWriteFile' && preset !== 'ask') ? 'allow' : 'ask'
    if (![value, 'deny'].includes(permissions[key])) changes.push({ path: ['permissions', key], value })
  }
  // A tool's own value would go before the keys above.
  for (const [name, tool] of Object.entries(tools)) {
    for (const field of ['autoExecute', 'outsideWorkspace'] as const) {
      if (tool[field] && tool[field] !== 'deny') changes.push({ path: ['tools', name, field] })
    }
  }
  const mode = preset === 'sandbox' ? 'workspace' : 'off'
  if (sandbox.mode !== mode) changes.push({ path: ['sandbox', 'mode'], value: mode })
  return changes
}

export const presetOf = (settings: Affected): Preset | undefined =>
  presets.find((preset) => presetChanges(preset, settings).length === 0)
