import './store-limit.css'
import { useEffect, useId, useState } from 'react'
import { phrase, t } from '@shared/i18n'
import type { Outcome, SettingsView } from '@shared/ipc'
import type { StoreUse } from '@shared/undo'
import { useRequest } from '../state/request'
import { Callout } from '../ui/Callout'

/** In the unit of the limit, and rounded up, so that a store with something in it never reads as empty. */
const megabytes = (bytes: number): string => (Math.ceil((bytes / 2 ** 20) * 10) / 10).toLocaleString()

export function StoreLimit({ view }: { view: SettingsView }) {
  const id = useId()
  const limit = view.values.undo.storeMegabytes
  const { error, request } = useRequest()
  const [typed, setTyped] = useState<string>()
  const [invalid, setInvalid] = useState(false)
  const [store, setStore] = useState<Outcome<StoreUse>>()
  useEffect(() => void window.outrigger.request('undo.store', undefined).then(setStore), [limit])

  /** Not at each key: on the way to 4096, a limit of 4 would cost checkpoints. An empty field means the default. */
  async function save() {
    if (typed === undefined) return
    const text = typed.trim()
    const isValid = /^([1-9]\d{0,8})?$/.test(text)
    setInvalid(!isValid)
    const value = text ? Number(text) : undefined
    if (isValid && (await request('settings.change', { path: ['undo', 'storeMegabytes'], value }))) setTyped(undefined)
  }

  const failure = invalid ? phrase('store.invalid') : (error ?? (store?.ok === false ? store.error : undefined))
  return (
    <div className="setting">
      <div className="setting-name">
        <label htmlFor={id}>{t('store.limit')}</label>
        <p id={`${id}use`} className="small">
          {!store && t('store.measuring')}
          {store?.ok &&
            t('store.use', { used: megabytes(store.value.bytes), limit: megabytes(store.value.limitBytes) })}
        </p>
        <p className="muted small">{t('store.hint')}</p>
      </div>
      <p className="setting-source muted small">{t(`ui.source.${view.sources['undo.storeMegabytes'] ?? 'default'}`)}</p>
      <input
        id={id}
        className="input store-limit"
        inputMode="numeric"
        aria-describedby={`${id}use`}
        aria-invalid={invalid}
        value={typed ?? limit}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => void save()}
        onKeyDown={({ key }) => key === 'Enter' && void save()}
      />
      {failure && <Callout level="error" text={failure} />}
    </div>
  )
}
