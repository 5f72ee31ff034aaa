import { SquareTerminal } from 'lucide-react'
import { lazy, Suspense, useEffect, useRef } from 'react'
import { t } from '@shared/i18n'
import type { CommandSession } from '@shared/terminal'
import { act, useApp } from '../state/app'
import { useCommands } from '../state/commands'
import { hideTerminal, useLayout } from '../state/layout'
import { Boundary } from '../ui/Boundary'
import { Button } from '../ui/Button'
import { PaneFrame } from '../ui/PaneFrame'
import { Loading } from '../ui/Spinner'
import { CommandRow, stateOf } from './CommandRow'
import { CommandText } from './CommandText'

const Screen = lazy(() => import('./Screen'))

function Command({ session }: { session: CommandSession }) {
  const { id, command, cwd, end, background } = session
  return (
    <>
      <div className="command-head">
        <pre tabIndex={0} title={cwd}>
          <CommandText command={command} />
        </pre>
        <div className="cluster">
          <span className="muted small" role="status">
            {stateOf(session)}
          </span>

          <span className="grow" />
          {!end && !background && (
            <Button onClick={() => act('command.background', { id })}>{t('ui.command.toBackground')}</Button>
          )}
        </div>
      </div>
      <div className="pane-body">
        <Boundary>
          <Suspense fallback={<Loading />}>
            <Screen key={id} id={id} isOver={end !== undefined} />
          </Suspense>
        </Boundary>
      </div>
    </>
  )
}

export function TerminalPane() {
  const conversationId = useApp((state) => state.transcript?.conversationId)
  const chosen = useLayout((state) => state.terminal?.id)
  const sessions = useCommands((state) => state.sessions).filter(
    (other) => other.conversationId === conversationId || other.id === chosen,
  )
  const shown = sessions.find(({ id }) => id === chosen) ?? sessions.at(-1)
  const list = useRef<HTMLUListElement>(null)
  useEffect(() => {
    list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' })
  }, [shown?.id])

  return (
    <PaneFrame title={t('ui.terminal')} closeLabel={t('ui.terminal.hide')} onClose={hideTerminal}>
      {shown ? (
        <>
          <ul ref={list} className="files plain-list" aria-label={t('ui.commands')}>
            {sessions.map((session) => (
              <CommandRow key={session.id} session={session} current={session === shown} />
            ))}
          </ul>
          <Command session={shown} />
        </>
      ) : (
        <div className="centered muted">
          <SquareTerminal aria-hidden />
          <p>{t('ui.terminal.empty')}</p>
        </div>
      )}
    </PaneFrame>
  )
}
