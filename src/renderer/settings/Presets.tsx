import { RadioGroup } from 'radix-ui'
import { useId } from 'react'
import { phrase, t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { presetOf, presets, type Preset } from '@shared/presets'
import { useRequest } from '../state/requests'
import { Callout, Failure } from '../ui/Callout'

interface Props {
  view: SettingsView
  /** The preset that is picked and not saved yet. */
  chosen?: Preset
  onChoose: (preset: Preset) => void
}

export function PresetChoice({ view: { own, values }, chosen, onChoose }: Props) {
  const id = useId()
  const saved = presetOf(own)
  const editsDenied = values.permissions.cwdWriteFile === 'deny'
  return (
    <>
      <RadioGroup.Root
        className="presets"
        aria-label={t('ui.section.presets')}
        value={chosen ?? saved ?? ''}
        onValueChange={(value) => onChoose(value as Preset)}
      >
        {presets.map((preset) => (
          <RadioGroup.Item
            key={preset}
            value={preset}
            aria-labelledby={id + preset}
            aria-describedby={`${id}${preset}hint`}
          >
            <strong id={id + preset}>{t(`ui.preset.${preset}`)}</strong>
            <span id={`${id}${preset}hint`} className="muted small">
              {t(`ui.preset.${preset}.hint`)}
            </span>
            {preset === saved && <span className="preset-mark small">{t('ui.preset.inForce')}</span>}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <p className="muted small">
        {!saved && `${t('ui.preset.custom')} `}
        {t('ui.preset.scope')}
      </p>
      {editsDenied && <Callout level="warning" text={phrase('ui.preset.denied')} />}
      {!editsDenied && saved !== presetOf(values) && <Callout level="warning" text={phrase('ui.preset.overridden')} />}
    </>
  )
}

export function Presets({ view }: { view: SettingsView }) {
  const { error, request } = useRequest()
  return (
    <>
      <PresetChoice view={view} onChoose={(preset) => void request('settings.preset', { preset })} />
      <Failure error={error} />
    </>
  )
}
