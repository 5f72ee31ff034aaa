import './settings.css'
import { KeyRound } from 'lucide-react'
import { useId, useState } from 'react'
import { phrase, say, t } from '@shared/i18n'
import type { Connection, Notice, Outcome, ProviderChoice } from '@shared/ipc'
import { act } from '../state/app'
import { useAnswer } from '../state/requests'
import { useUnsaved } from '../state/unsaved'
import { Button } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { Loading, Spinner } from '../ui/Spinner'

/** The keys in the environment, by the names of their variables. */
export function FoundKeys({ model }: { model?: string }) {
  const found = useAnswer('models.foundKeys', undefined)
  if (!found?.ok || found.value.length === 0) return null
  return (
    <ul className="plain-list stack" aria-label={t('found.title')}>
      {found.value.map(({ label, variable, model: offered }) => (
        <li key={variable} className="callout">
          <KeyRound aria-hidden />
          <p className="grow">
            {t('found.key', { variable })} <span className="muted small">{offered}</span>
          </p>
          {model === offered ? (
            <span className="muted small">{t('local.inUse')}</span>
          ) : (
            <Button onClick={() => act('models.choose', { model: offered })}>
              {t('found.use', { provider: say(label) })}
            </Button>
          )}
        </li>
      ))}
    </ul>
  )
}

interface Props {
  /** The model in use, as PROVIDER/ID. */
  model?: string
  /** For a place that takes the form away once there is a model, and its report with it. */
  onSaved?: (report: Notice) => void
}

export function ModelForm(props: Props) {
  const [saves, setSaves] = useState(0)
  const choices = useAnswer('models.list', undefined, saves)

  if (!choices)
    return (
      <div className="model-form-loading">
        <Loading />
      </div>
    )
  if (!choices.ok) return <Failure error={choices.error} />
  const [first] = choices.value
  return first && <Fields {...props} choices={choices.value} first={first} reload={() => setSaves(saves + 1)} />
}

function connectionFor({ name, type, baseUrl, models }: ProviderChoice, inUse?: string): Connection {
  const model = inUse?.startsWith(`${name}/`) ? inUse.slice(name.length + 1) : (models[0] ?? '')
  return { provider: name, type, baseUrl, model }
}

function Fields({
  model,
  onSaved,
  choices,
  first,
  reload,
}: Props & { choices: ProviderChoice[]; first: ProviderChoice; reload: () => void }) {
  const id = useId()
  const choiceNamed = (provider?: string) => choices.find(({ name }) => name === provider) ?? first
  const [form, setForm] = useUnsaved('connection', connectionFor(choiceNamed(model?.split('/')[0]), model))
  const [found, setFound] = useState<string[]>([])
  const [busy, setBusy] = useState(false)
  const [report, setReport] = useState<Notice>()
  const choice = choiceNamed(form.provider)

  function edit(change: Partial<Connection>) {
    setForm((current) => ({ ...current, ...change }))
    setReport(undefined)
  }

  function choose(provider: string) {
    setForm(() => connectionFor(choiceNamed(provider), model))
    setFound([])
    setReport(undefined)
  }

  async function submit<Value>(request: Promise<Outcome<Value>>, then: (value: Value) => Notice) {
    setBusy(true)
    setReport(undefined)
    const outcome = await request
    setBusy(false)
    setReport(outcome.ok ? then(outcome.value) : { level: 'error', text: outcome.error })
  }

  const test = () =>
    submit(window.outrigger.request('models.test', form), ({ models }) => {
      setFound(models)
      setForm((current) => ({ ...current, model: current.model || (models[0] ?? '') }))
      const text = models.length ? phrase('ui.models.found', { count: models.length }) : phrase('ui.models.connected')
      return { level: 'info', text }
    })

  const save = () =>
    submit(window.outrigger.request('models.save', form), ({ keySavedIn }) => {
      const saved: Notice = {
        level: 'info',
        text: phrase(keySavedIn ? `ui.models.saved.${keySavedIn}` : 'ui.models.saved'),
      }
      setForm((current) => ({ ...current, key: undefined }))
      reload()
      if (keySavedIn) onSaved?.(saved)
      return saved
    })

  return (
    <form
      className="model-form"
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault()
        if (!busy) void save()
      }}
    >
      <div className="field">
        <label htmlFor={`${id}provider`}>{t('ui.models.provider')}</label>
        <select
          id={`${id}provider`}
          className="input"
          value={form.provider}
          disabled={busy}
          onChange={(event) => choose(event.target.value)}
        >
          {choices.map(({ name, label }) => (
            <option key={name} value={name}>
              {say(label)}
            </option>
          ))}
        </select>
      </div>
      <div className="field">
        <label htmlFor={`${id}url`}>{t('ui.models.address')}</label>
        <input
          id={`${id}url`}
          className="input"
          spellCheck={false}
          placeholder={t(form.type !== 'openai-compatible' ? 'ui.models.addressDefault' : 'ui.models.addressExample')}
          value={form.baseUrl ?? ''}
          onChange={(event) => edit({ baseUrl: event.target.value })}
        />
      </div>
      <div className="field">
        <label htmlFor={`${id}key`}>{t('ui.models.key')}</label>
        <input
          id={`${id}key`}
          className="input"
          type="password"
          autoComplete="off"
          placeholder={t(`ui.models.key.${choice.keySource ?? 'none'}`)}
          value={form.key ?? ''}
          onChange={(event) => edit({ key: event.target.value })}
        />
      </div>
      <div className="field">
        <label htmlFor={`${id}model`}>{t('ui.models.model')}</label>
        <input
          id={`${id}model`}
          className="input"
          list={`${id}models`}
          spellCheck={false}
          placeholder={t('ui.models.modelHint')}
          value={form.model}
          onChange={(event) => edit({ model: event.target.value })}
        />
        <datalist id={`${id}models`}>
          {[...new Set([...choice.models, ...found])].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      {report && <Callout {...report} />}
      <div className="cluster">
        <span className="grow clip muted small">{model && t('ui.models.inUse', { model })}</span>
        {busy && <Spinner label={t('ui.loading')} />}
        <Button disabled={busy} onClick={() => void test()}>
          {t('ui.models.test')}
        </Button>
        <Button look="primary" type="submit" disabled={busy}>
          {t('ui.models.save')}
        </Button>
      </div>
    </form>
  )
}
