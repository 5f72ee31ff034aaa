import { useId } from 'react'
import { t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { efforts } from '../composer/EffortMenu'
import { useRequest } from '../state/requests'
import { Failure } from '../ui/Callout'

export function DefaultEffort({ view }: { view: SettingsView }) {
  const id = useId()
  const { error, request } = useRequest()
  const source = view.sources.reasoningEffort ?? 'default'
  const choose = (value: string) =>
    void request('settings.change', { path: ['reasoningEffort'], value: efforts.find((effort) => effort === value) })

  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{t('effort.setting')}</label>
        <p className="muted small">{t(source === 'project' ? 'effort.fromProject' : 'effort.hint')}</p>
      </div>
      <p className="setting-source muted small">{t(`ui.source.${source}`)}</p>
      <select
        id={id}
        className="input"
        value={view.own.reasoningEffort}
        onChange={({ target }) => choose(target.value)}
      >
        {efforts.map((effort) => (
          <option key={effort} value={effort}>
            {t(`effort.${effort}`)}
          </option>
        ))}
      </select>
      <Failure error={error} />
    </div>
  )
}
