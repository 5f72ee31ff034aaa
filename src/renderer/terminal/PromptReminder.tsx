import { phrase, t } from '@shared/i18n'
import { useApp } from '../state/app'
import { useCommands } from '../state/commands'
import { showTerminal } from '../state/layout'
import { Button } from '../ui/Button'
import { Callout } from '../ui/Callout'

/** Says that a command of the open conversation waits for input. */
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
