import './store-limit.css'
import { useId, useState } from 'react'
import { phrase, t } from '@shared/i18n'
import type { Input, SettingsView } from '@shared/ipc'
import { valueAt } from '@shared/value-at'
import { useRequest } from '../state/request'
import { Callout } from '../ui/Callout'

const shapes = {
  maxCost: /^(?=.*[1-9])\d{0,9}(\.\d+)?$/,
  retrySeconds: /^\d{1,6}$/,
  'subagents.parallel': /^([1-9]|1[0-6])$/,
  'subagents.maxSteps': /^[1-9]\d{0,5}$/,
}

export function NumberSetting({ view, name }: { view: SettingsView; name: keyof typeof shapes }) {
  const id = useId()
  const path = name.split('.')
  const { error, request } = useRequest()
  const [typed, setTyped] = useState<string>()
  const [invalid, setInvalid] = useState(false)

  /** An empty field means the default. */
  async function save() {
    if (typed === undefined) return
    const text = typed.trim()
    const isValid = !text || shapes[name].test(text)
    setInvalid(!isValid)
    const value = text ? Number(text) : undefined
    // Each of `shapes` names a number that the channel takes.
    const change = { path, value } as Input<'settings.change'>
    if (isValid && (await request('settings.change', change))) setTyped(undefined)
  }

  const failure = invalid ? phrase(`limits.${name}.invalid`) : error
  return (
    <div className="setting">
      <div className="setting-name">
        <label htmlFor={id}>{t(`limits.${name}`)}</label>
        <p id={`${id}hint`} className="muted small">
          {t(`limits.${name}.hint`)}
        </p>
      </div>
      <p className="setting-source muted small">{t(`ui.source.${view.sources[name] ?? 'default'}`)}</p>
      <input
        id={id}
        className="input store-limit"
        inputMode="decimal"
        aria-describedby={`${id}hint`}
        aria-invalid={invalid}
        placeholder={name === 'maxCost' ? t('limits.none') : undefined}
        value={typed ?? (valueAt(view.values, path) as number | undefined) ?? ''}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => void save()}
        onKeyDown={({ key }) => key === 'Enter' && void save()}
      />
      {failure && <Callout level="error" text={failure} />}
    </div>
  )
}
