import { phrase, t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { NumberField } from './NumberField'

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
