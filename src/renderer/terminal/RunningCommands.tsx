import { t } from '@shared/i18n'
import { useCommands } from '../state/commands'
import { CommandRow } from './CommandRow'

/** Of every project, since nothing else would show a server that was started elsewhere. */
export function RunningCommands() {
  const sessions = useCommands((state) => state.sessions)
  const running = sessions.filter(({ end, background, outlivedCall }) => !end && (background || outlivedCall))
  if (running.length === 0) return null
  return (
    <section className="running-commands" aria-label={t('ui.command.background')}>
      <h2 className="sidebar-heading">{t('ui.command.background')}</h2>
      <ul className="plain-list">
        {running.map((session) => (
          <CommandRow key={session.id} session={session} />
        ))}
      </ul>
    </section>
  )
}
