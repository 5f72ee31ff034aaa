import { Check, CircleStop, Hand, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { t } from '@shared/i18n'
import type { CommandSession } from '@shared/terminal'
import { act } from '../state/app'
import { showTerminal } from '../state/layout'
import { IconButton } from '../ui/Button'
import { formatDuration } from '../ui/format'
import { Spinner } from '../ui/Spinner'
import { CommandText } from './CommandText'

function Elapsed({ session: { startedAt, endedAt } }: { session: CommandSession }) {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (endedAt !== undefined) return
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [endedAt])
  const ms = endedAt === undefined ? Math.max(0, Math.round((now - startedAt) / 1000)) * 1000 : endedAt - startedAt
  return <span className="elapsed muted small">{formatDuration(ms)}</span>
}

export function stateOf({ end, waiting, background }: CommandSession): string {
  if (!end) return t(waiting ? 'command.state.waiting' : background ? 'command.state.background' : 'ui.command.running')
  const { reason, ...values } = end
  return t(`command.state.${reason}`, values)
}

function StateIcon({ session }: { session: CommandSession }) {
  const { end, waiting } = session
  const labelled = { role: 'img', 'aria-label': stateOf(session) }
  if (!end) return waiting ? <Hand className="status-denied" {...labelled} /> : <Spinner label={stateOf(session)} />
  const succeeded = end.reason === 'exit' && end.exitCode === 0
  return succeeded ? <Check className="status-ok" {...labelled} /> : <X className="status-error" {...labelled} />
}

export const CommandRow = ({ session, current }: { session: CommandSession; current?: boolean }) => (
  <li className="command-row">
    <button
      className="item"
      aria-current={current}
      title={`${session.command}\n${session.cwd}`}
      onClick={() => showTerminal(session.id)}
    >
      <StateIcon session={session} />
      <span className="grow clip">
        <CommandText command={session.command} />
      </span>
      <Elapsed session={session} />
    </button>
    {!session.end && (
      <IconButton
        icon={CircleStop}
        label={t('ui.command.end', { command: session.command.slice(0, 60) })}
        onClick={() => act('command.kill', { id: session.id })}
      />
    )}
  </li>
)
