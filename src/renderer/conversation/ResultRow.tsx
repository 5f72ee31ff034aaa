import { Ban, Check, SquareTerminal, X } from 'lucide-react'
import type { ToolResult } from '@shared/conversation'
import { say, t } from '@shared/i18n'
import { AgentRow } from '../agents/AgentRow'
import { Fold } from './Fold'
import { NoteRow } from './NoteRow'
import { ResultDetails } from './ResultDetails'
import { ResultImages } from './ResultImages'

const statusIcons = { ok: Check, error: X, denied: Ban }

/** A finished call, drawn by its view and never by its tool. */
export function ResultRow({ entryId, result }: { entryId: number; result: ToolResult }) {
  const { status, title, summary, view } = result
  if (status === 'ok' && view?.kind === 'note') return <NoteRow view={view} />
  const goesOn = status === 'ok' && view?.kind === 'terminal' && view.exitCode === undefined
  const Icon = goesOn ? SquareTerminal : statusIcons[status]
  const label = t(`ui.status.${status}`)
  const line = {
    icon: <Icon className={goesOn ? undefined : `status-${status}`} role="img" aria-label={label} />,
    title: say(title),
    summary: summary ? say(summary) : status === 'ok' ? undefined : label,
  }
  if (view?.kind === 'agent') return <AgentRow {...line} agent={view} />
  return (
    <>
      <Fold {...line} id={`entry:${entryId}`} holds={(target) => target.entryId === entryId}>
        <ResultDetails result={result} />
      </Fold>
      {status === 'ok' && view?.kind === 'diff' && <ResultImages files={view.files} />}
    </>
  )
}
