import { phrase, t } from '@shared/i18n'
import { useApp } from '../state/app'
import { useCommands } from '../state/commands'
import { showTerminal } from '../state/layout'
import { Button } from '../ui/Button'
import { Callout } from '../ui/Callout'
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

export function PromptReminder() {
  const conversationId = useApp((state) => state.transcript?.conversationId)
  const session = useCommands(({ sessions }) =>
    sessions.findLast((other) => other.conversationId === conversationId && other.waiting && !other.end),
  )
  if (!session) return null
  return (
    <div className="prompt-reminder">
      <Callout level="warning" text={phrase('ui.command.waiting', { command: session.command.slice(0, 60) })}>
        <Button onClick={() => showTerminal(session.id)}>{t('ui.command.answer')}</Button>
      </Callout>
    </div>
  )
}
