import { useId, useState, type ReactNode } from 'react'
import { t, type Phrase } from '@shared/i18n'
import type { Input, SettingsView } from '@shared/ipc'
import { valueAt } from '@shared/value-at'
import { useRequest } from '../state/request'
import { Failure } from '../ui/Callout'

interface Props {
  view: SettingsView
  /** The dotted key of a number that `settings.change` takes. */
  name: string
  label: string
  shape: RegExp
  /** What is said of a text of another shape. */
  refusal: Phrase
  placeholder?: string
  /** Its description. */
  children: ReactNode
}

export function NumberField({ view, name, label, shape, refusal, placeholder, children }: Props) {
  const id = useId()
  const path = name.split('.')
  const { error, request } = useRequest()
  const [typed, setTyped] = useState<string>()
  const [invalid, setInvalid] = useState(false)

  /** Not at each key: on the way to 4096, a limit of 4 would take effect. An empty field means the default. */
  async function save() {
    if (typed === undefined) return
    const text = typed.trim()
    const isValid = !text || shape.test(text)
    setInvalid(!isValid)
    const change = { path, value: text ? Number(text) : undefined } as Input<'settings.change'>
    if (isValid && (await request('settings.change', change))) setTyped(undefined)
  }

  const failure = invalid ? refusal : error
  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{label}</label>
        <div id={`${id}hint`} className="small">
          {children}
        </div>
      </div>
      <p className="setting-source muted small">{t(`ui.source.${view.sources[name] ?? 'default'}`)}</p>
      <input
        id={id}
        className="input number-field"
        inputMode="decimal"
        aria-describedby={`${id}hint`}
        aria-invalid={invalid}
        placeholder={placeholder}
        value={typed ?? (valueAt(view.values, path) as number | undefined) ?? ''}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => void save()}
        onKeyDown={({ key }) => key === 'Enter' && void save()}
      />
      <Failure error={failure} />
    </div>
  )
}
