import { Ban, Check, ChevronRight, FileText, Hand, Lightbulb, SquareTerminal, X } from 'lucide-react'
import { lazy, memo, Suspense, type ReactNode } from 'react'
import { say, t } from '@shared/i18n'
import { Callout } from '../ui/Callout'
import { Spinner } from '../ui/Spinner'
import { ResultDetails } from './ResultDetails'
import type { Row } from './rows'

const Markdown = lazy(() => import('./Markdown'))

const statusIcons = { ok: Check, error: X, denied: Ban }

interface FoldProps {
  icon: ReactNode
  title: string
  summary?: string
  open: boolean
  onToggle: () => void
  children: ReactNode
}

function Fold({ icon, title, summary, open, onToggle, children }: FoldProps) {
  return (
    <>
      <button className="line" aria-expanded={open} title={title} onClick={onToggle}>
        {icon}
        <span className="clip">{title}</span>
        {summary && <span className="clip line-summary">{summary}</span>}
        <ChevronRight aria-hidden className="line-chevron" />
      </button>
      {open && <div className="line-details">{children}</div>}
    </>
  )
}

interface Props {
  row: Row
  index: number
  open: boolean
  onToggle: (index: number) => void
  /** A button for a notice. */
  action?: ReactNode
}

export const MessageRow = memo(function MessageRow({ row, index, open, onToggle, action }: Props) {
  const fold = { open, onToggle: () => onToggle(index) }
  switch (row.kind) {
    case 'user':
      return <p className="user-message">{row.text}</p>
    case 'text':
      return (
        <div className="markdown">
          <Suspense fallback={<p>{row.text}</p>}>
            <Markdown text={row.text} />
          </Suspense>
        </div>
      )
    case 'reasoning':
      return (
        <Fold {...fold} icon={row.streaming ? <Spinner /> : <Lightbulb aria-hidden />} title={t('ui.thinking')}>
          <p className="reasoning">{row.text.trim()}</p>
        </Fold>
      )
    case 'instructions':
      return (
        <Fold {...fold} icon={<FileText aria-hidden />} title={t('ui.instructions', { path: row.path })}>
          <pre className="output" tabIndex={0}>
            {row.text}
          </pre>
        </Fold>
      )
    case 'result': {
      const { status, title, summary, view } = row.result
      const goesOn = status === 'ok' && view?.kind === 'terminal' && view.exitCode === undefined
      const Icon = goesOn ? SquareTerminal : statusIcons[status]
      const label = t(`ui.status.${status}`)
      return (
        <Fold
          {...fold}
          icon={<Icon className={goesOn ? undefined : `status-${status}`} role="img" aria-label={label} />}
          title={say(title)}
          summary={summary ? say(summary) : status === 'ok' ? undefined : label}
        >
          <ResultDetails result={row.result} />
        </Fold>
      )
    }
    case 'progress':
      return (
        <div className="line" role="status">
          {row.waiting ? <Hand aria-hidden className="status-denied" /> : <Spinner />}
          <span className="clip">{say(row.title)}</span>
          {row.waiting && <span className="clip line-summary">{t('ui.activity.waiting')}</span>}
        </div>
      )
    case 'notice':
      return <Callout {...row.notice}>{action}</Callout>
  }
})
