import { KeyRound } from 'lucide-react'
import { say, t } from '@shared/i18n'
import { useAnswer } from '../state/answer'
import { act } from '../state/app'
import { Button } from '../ui/Button'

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
