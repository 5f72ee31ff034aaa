import { useId, useState, type ReactNode } from 'react'
import { phrase, t, type Phrase } from '@shared/i18n'
import type { Input, SettingsView } from '@shared/ipc'
import { valueAt } from '@shared/value-at'
import { useAnswer, useRequest } from '../state/requests'
import { Failure } from '../ui/Callout'

interface NumberFieldProps {
  view: SettingsView
  /** The dotted key of a number that `settings.change` takes. */
  name: string
  label: string
  shape: RegExp
  /** The error for a text that does not match `shape`. */
  refusal: Phrase
  placeholder?: string
  /** The setting's description. */
  children: ReactNode
}

function NumberField({ view, name, label, shape, refusal, placeholder, children }: NumberFieldProps) {
  const id = useId()
  const path = name.split('.')
  const { error, request } = useRequest()
  const [typed, setTyped] = useState<string>()
  const [invalid, setInvalid] = useState(false)

  /** The value is not saved at each key: on the way to 4096, a limit of 4 would take effect. An empty field means the default. */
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

const shapes = {
  maxCost: /^(?=.*[1-9])\d{0,9}(\.\d+)?$/,
  retrySeconds: /^\d{1,6}$/,
  'subagents.parallel': /^([1-9]|1[0-6])$/,
  'subagents.maxSteps': /^[1-9]\d{0,5}$/,
}

export const NumberSetting = ({ view, name }: { view: SettingsView; name: keyof typeof shapes }) => (
  <NumberField
    view={view}
    name={name}
    label={t(`limits.${name}`)}
    shape={shapes[name]}
    refusal={phrase(`limits.${name}.invalid`)}
    placeholder={name === 'maxCost' ? t('limits.none') : undefined}
  >
    <p className="muted">{t(`limits.${name}.hint`)}</p>
  </NumberField>
)

/** In the unit of the limit, and rounded up, so that a store with something in it never reads as empty. */
const megabytes = (bytes: number): string => (Math.ceil((bytes / 2 ** 20) * 10) / 10).toLocaleString()

export function StoreLimit({ view }: { view: SettingsView }) {
  const store = useAnswer('undo.store', undefined, view.values.undo.storeMegabytes)
  return (
    <NumberField
      view={view}
      name="undo.storeMegabytes"
      label={t('store.limit')}
      shape={/^[1-9]\d{0,8}$/}
      refusal={phrase('store.invalid')}
    >
      {!store && <p>{t('store.measuring')}</p>}
      {store?.ok && (
        <p>{t('store.use', { used: megabytes(store.value.bytes), limit: megabytes(store.value.limitBytes) })}</p>
      )}
      {store?.ok === false && <Failure error={store.error} />}
      <p className="muted">{t('store.hint')}</p>
    </NumberField>
  )
}
