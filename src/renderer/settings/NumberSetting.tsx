import './store-limit.css'
import { useId, useState } from 'react'
import { phrase, t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { useRequest } from '../state/request'
import { Callout } from '../ui/Callout'

const shapes = { maxCost: /^(?=.*[1-9])\d{0,9}(\.\d+)?$/, retrySeconds: /^\d{1,6}$/ }

export function NumberSetting({ view, name }: { view: SettingsView; name: keyof typeof shapes }) {
  const id = useId()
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
    if (isValid && (await request('settings.change', { path: [name], value }))) setTyped(undefined)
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
        value={typed ?? view.values[name] ?? ''}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => void save()}
        onKeyDown={({ key }) => key === 'Enter' && void save()}
      />
      {failure && <Callout level="error" text={failure} />}
    </div>
  )
}
