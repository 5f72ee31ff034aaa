// What a tool's calls come to without a value of its own. It only explains: the policy decides.
import { t } from '@shared/i18n'
import type { ShownSettings, ToolDeclaration } from '@shared/ipc'
import { valueName } from './names'

export const FILE_KEYS = {
  read: 'ReadFile',
  write: 'WriteFile',
  removeFile: 'RemoveFile',
  removeDir: 'RemoveDir',
} as const

export interface Fallback {
  text: string
  /** A permission denies some of what the tool does, whatever the tool's own value. */
  denied: boolean
}

export function fallbackOf(
  { uses }: ToolDeclaration,
  inside: boolean,
  { permissions, sandbox }: ShownSettings,
): Fallback {
  const outcomes = uses.map((use) => {
    if (use === 'command' || use === 'input')
      return { use, text: inside ? t(`ui.fallback.${use}.${sandbox.mode}`) : valueName('ask'), denied: false }
    if (use === 'code') return { use, text: valueName(sandbox.mode === 'off' ? 'ask' : 'allow'), denied: false }
    if (use === 'lookup' || use === 'record' || use === 'document' || use === 'agent')
      return { use, text: valueName('allow'), denied: false }
    if (use === 'action' || use === 'host') return { use, text: valueName('ask'), denied: false }
    const place = inside ? 'cwd' : 'global'
    // An edit is also a read.
    const cannotRead = use === 'write' && permissions[`${place}ReadFile`] === 'deny'
    const verdict = permissions[`${place}${FILE_KEYS[use]}`]
    return { use, text: valueName(verdict), denied: verdict === 'deny' || cannotRead }
  })
  const differ = new Set(outcomes.map(({ text }) => text)).size > 1
  return {
    text: differ
      ? outcomes.map(({ use, text }) => t(`ui.use.${use}`, { verdict: text })).join(', ')
      : (outcomes[0]?.text ?? valueName('allow')),
    denied: outcomes.some(({ denied }) => denied),
  }
}
