// One value of the user's settings: its control, where the value in force comes from, and the way back.
import { RotateCcw } from 'lucide-react'
import { useId } from 'react'
import { t } from '@shared/i18n'
import type { SettingsView, ShownSettings, ToolDeclaration } from '@shared/ipc'
import type { ValueChange } from '@shared/setting-changes'
import { valueAt } from '@shared/value-at'
import { useRequest } from '../state/requests'
import { IconButton } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { hintOf, labelOf, valueName, type Value } from './names'

// What a tool's calls come to without a value of its own. It only explains: the policy decides.

export const FILE_KEYS = {
  read: 'ReadFile',
  write: 'WriteFile',
  removeFile: 'RemoveFile',
  removeDir: 'RemoveDir',
} as const

interface Fallback {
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

export interface SettingProps {
  view: SettingsView
  path: ValueChange['path']
  /** Without choices, the setting is a checkbox. */
  choices?: readonly Exclude<Value, boolean>[]
  /** The default, or for a value that may stay unset, what that comes to. */
  initial: Value | Fallback
  title?: string
  hint?: string
}

export function Setting({ view, path, choices, initial, title, hint }: SettingProps) {
  const id = useId()
  const { error, request } = useRequest()
  const key = path.join('.')
  const label = labelOf(key, view.tools)
  const [standard, fallback] = typeof initial === 'object' ? [undefined, initial] : [initial, undefined]
  const own = (valueAt(view.own, path) as Value | undefined) ?? standard
  const inForce = (valueAt(view.values, path) as Value | undefined) ?? standard
  const source = view.sources[key] ?? 'default'
  // Beside the control stands the source of what it shows; an override is told in the warning.
  const shownSource = inForce === own ? source : own === standard ? 'default' : 'user'
  const help = hint ?? hintOf(key)
  // The choices are those of this path, and the channel's schema checks the pair again.
  const save = (value?: string | boolean) => void request('settings.change', { path, value } as ValueChange)

  function warning(): string | undefined {
    if (inForce === 'deny') return t(source === 'project' ? 'ui.source.projectDenies' : 'ui.source.denyStands')
    if (fallback?.denied) return t('ui.source.permissionDenies')
    if (inForce !== undefined && inForce !== own) return t('ui.source.overridden', { value: valueName(inForce) })
  }
  const warned = warning()

  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{title ?? label}</label>
        {help && <p className="muted small">{help}</p>}
      </div>
      <p id={`${id}source`} className="setting-source muted small">
        {fallback && inForce === undefined
          ? t('ui.source.fallback', { value: fallback.text })
          : t(`ui.source.${shownSource}`)}
        {(own !== standard || source === 'user') && (
          <IconButton icon={RotateCcw} label={t('ui.settings.reset', { name: label })} onClick={() => save()} />
        )}
      </p>
      {choices ? (
        <select
          id={id}
          className="input"
          aria-label={label}
          aria-describedby={`${id}source ${id}warning`}
          value={String(own ?? '')}
          onChange={({ target }) => save(target.value || undefined)}
        >
          {fallback && <option value="">{t('ui.value.unset')}</option>}
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {valueName(choice)}
            </option>
          ))}
        </select>
      ) : (
        <input
          id={id}
          type="checkbox"
          aria-describedby={`${id}source ${id}warning`}
          checked={own === true}
          onChange={({ target }) => save(target.checked)}
        />
      )}
      <p id={`${id}warning`} className="setting-warning small" hidden={!warned}>
        {warned}
      </p>
      <Failure error={error} />
    </div>
  )
}
