import { phrase, t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { useAnswer } from '../state/answer'
import { Failure } from '../ui/Callout'
import { NumberField } from './NumberField'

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
