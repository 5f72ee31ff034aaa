import './settings.css'
import { useId, useState } from 'react'
import { say, t } from '@shared/i18n'
import type { Input, SettingsView } from '@shared/ipc'
import type { Preset } from '@shared/presets'
import { useAnswer, useRequest } from '../state/requests'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { escapeInvisible } from '../ui/format'
import { focusComposer } from '../ui/keys'
import { PresetChoice } from './Presets'

/** Offers the presets and rules for the project's scripts. It never takes the focus from the composer. */
export function FirstOpening({ projectId, view }: { projectId: number; view: SettingsView }) {
  const id = useId()
  const scripts = useAnswer('project.scripts', { projectId }, projectId)
  const [preset, setPreset] = useState<Preset>()
  const [ticked, setTicked] = useState<string[]>([])
  const { error, request } = useRequest()
  if (!scripts) return null

  async function answer(choices: Omit<Input<'project.setUp'>, 'projectId'>) {
    if (await request('project.setUp', { projectId, ...choices })) focusComposer()
  }
  const toggle = (command: string) =>
    setTicked(ticked.includes(command) ? ticked.filter((other) => other !== command) : [...ticked, command])

  return (
    <section className="card first-opening" aria-labelledby={id}>
      <h3 id={id}>{t('ui.first.title')}</h3>
      <PresetChoice view={view} chosen={preset} onChoose={setPreset} />
      {!scripts.ok && <Failure error={scripts.error} />}
      {scripts.ok && scripts.value.length > 0 && (
        <fieldset>
          <legend>{t('ui.first.scripts')}</legend>
          {scripts.value.map(({ command, runs }) => (
            <label key={command} className="script">
              <input type="checkbox" checked={ticked.includes(command)} onChange={() => toggle(command)} />
              <code>{command}</code>
              {typeof runs === 'string' ? (
                <code className="muted">{escapeInvisible(runs)}</code>
              ) : (
                <span className="muted small">{say(runs)}</span>
              )}
            </label>
          ))}
          <p className="muted small">{t('ui.first.scriptsHint')}</p>
        </fieldset>
      )}
      <Failure error={error} />
      <div className="cluster">
        <span className="grow muted small">{t('ui.first.later')}</span>
        <Button onClick={() => void answer({ rules: [] })}>{t('ui.first.dismiss')}</Button>
        <Button
          look="primary"
          disabled={!preset && ticked.length === 0}
          onClick={() => void answer({ preset, rules: ticked.map((text) => ({ kind: 'command', text })) })}
        >
          {t('ui.first.save')}
        </Button>
      </div>
    </section>
  )
}
