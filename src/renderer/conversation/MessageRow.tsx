import { Ban, FileText, FoldVertical, Hand, Lightbulb, Pencil, RotateCw, Search, Upload, UserRound } from 'lucide-react'
import { lazy, memo, Suspense, use } from 'react'
import { say, t, type MessageKey, type Phrase } from '@shared/i18n'
import { CHATGPT_USAGE } from '@shared/links'
import { tokensIn } from '@shared/usage'
import { LiveAgentRow } from '../agents/AgentRow'
import { CheckRow, ChecksFailed } from '../checks/CheckRow'
import { act } from '../state/app'
import { openPublish } from '../state/git'
import { setSettingsOpen } from '../state/layout'
import { Button, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { formatTokens } from '../ui/format'
import { Spinner } from '../ui/Spinner'
import { BranchSwitcher, ForkButton } from './Branching'
import { ListContext } from './context'
import { CopyButton } from './CopyButton'
import type { Target } from './find'
import { Fold, hasMatch } from './Fold'
import { RemarksRow } from './RemarksRow'
import { KeptChanges } from './Resend'
import { ResultRow } from './ResultRow'
import type { Row } from './row'
import { NOT_STORED } from './rows'
import { describeRun } from './runs'
import { TurnEnd } from './TurnEnd'
import { UserMessage } from './UserMessage'

const KEY_FAILURES: MessageKey[] = [
  'models.noKey',
  'models.keyRequired',
  'models.wrongKey',
  'chatgpt.signedOut',
  'chatgpt.expired',
  'chatgpt.refused',
]

/** Trying again cannot help until the user has entered a key or signed in. */
const isAboutKey = (text: Phrase): boolean => typeof text !== 'string' && KEY_FAILURES.includes(text.key)

const isPlanLimit = (text: Phrase): boolean => typeof text !== 'string' && text.key === 'chatgpt.limit'

const Markdown = lazy(() => import('./Markdown'))

const runIcons = {
  lookups: <Search aria-hidden />,
  edits: <Pencil aria-hidden />,
  unmade: <Ban aria-hidden className="status-denied" />,
}

function holds(row: Row, target: Target): boolean {
  if ('rows' in row) return row.rows.some((inner) => holds(inner, target))
  return row.entryId === target.entryId && (row.kind !== 'reasoning' || hasMatch(row.text, target))
}

interface Props {
  row: Row
  /** The id stays the same when what was streamed is stored. */
  id: string
  /** Whether the row shows the conversation's last entry. */
  isLast?: boolean
}

const InnerRows = ({ rows }: { rows: Row[] }) =>
  rows.map((row, index) => (
    <div key={index} data-entry={row.entryId}>
      {row.kind === 'result' ? (
        <ResultRow isInRun entryId={row.entryId} result={row.result} />
      ) : (
        <MessageRow row={row} id={`entry:${row.entryId}`} />
      )}
    </div>
  ))

export const MessageRow = memo(function MessageRow({ row, id, isLast }: Props) {
  const { projectId, conversationId, idle } = use(ListContext)
  const fold = { id, holds: (target: Target) => holds(row, target) }
  switch (row.kind) {
    case 'user':
      return <UserMessage entryId={row.entryId} message={row.message} />
    case 'text':
      return (
        <>
          <div className={row.isAnswer ? 'markdown answer' : 'markdown'}>
            <Suspense fallback={<p>{row.text}</p>}>
              <Markdown text={row.text} />
            </Suspense>
          </div>
          {!row.endsTurn && row.entryId !== NOT_STORED && (
            <div className="row-actions">
              <CopyButton text={row.text} label={t('conversation.copyAnswer')} />
              {idle && <ForkButton entryId={row.entryId} />}
            </div>
          )}
        </>
      )
    case 'reasoning':
      return (
        <Fold {...fold} icon={row.streaming ? <Spinner /> : <Lightbulb aria-hidden />} title={t('ui.thinking')}>
          <p className="reasoning">{row.text.trim()}</p>
        </Fold>
      )
    case 'instructions':
    case 'feedback': {
      const Icon = row.kind === 'feedback' ? UserRound : FileText
      return (
        <Fold {...fold} icon={<Icon aria-hidden />} title={say(row.title)}>
          <p className="result-text small">{t('conversation.toldModel')}</p>
          <pre className="output" tabIndex={0}>
            {row.text}
          </pre>
        </Fold>
      )
    }
    case 'run':
      return (
        <Fold {...fold} {...describeRun(row.of, row.rows)} className="run-steps" icon={runIcons[row.of]}>
          <InnerRows rows={row.rows} />
        </Fold>
      )
    case 'remarks':
      return <RemarksRow remarks={row.remarks} />
    case 'result':
      return <ResultRow entryId={row.entryId} result={row.result} />
    case 'checks':
      return <CheckRow {...fold} entryId={row.entryId} run={row.run} isRestated={row.isRestated} />
    case 'checksFailed':
      return <ChecksFailed id={id} text={row.text} runId={row.runId} />
    case 'agent':
      return <LiveAgentRow agent={row.agent} title={row.title} waiting={row.waiting} />
    case 'mode':
      return <p className="mode-divider muted small">{t('modeMenu.divider', { mode: t(`mode.${row.mode}`) })}</p>
    case 'kept':
      return <KeptChanges turns={row.turns} />
    case 'publish':
      return (
        <button className="line" onClick={singleClick(() => openPublish(conversationId, row.made))}>
          <Upload aria-hidden />
          <span className="clip">{t('publish.open', { branch: row.made.branch ?? '' })}</span>
        </button>
      )
    case 'branches':
      return <BranchSwitcher entryId={row.entryId} branches={row.branches} />
    case 'compaction': {
      const { summary, onlyScreenshots, tokensBefore, context } = row.compaction
      const kind = summary ? 'summarised' : onlyScreenshots ? 'screenshots' : 'dropped'
      return (
        <Fold
          {...fold}
          icon={<FoldVertical aria-hidden />}
          title={t(`compaction.${kind}`)}
          summary={t('compaction.sizes', {
            before: formatTokens(tokensBefore),
            after: formatTokens(tokensIn(context)),
          })}
        >
          <p className="result-text">{t(`compaction.${kind}.hint`)}</p>
          {summary && (
            <p className="result-text" tabIndex={0}>
              {summary}
            </p>
          )}
        </Fold>
      )
    }
    case 'end':
      return (
        <TurnEnd key={row.turn} row={row}>
          <InnerRows rows={row.rows} />
        </TurnEnd>
      )
    case 'progress':
      return (
        <div className="line" role="status">
          {row.waiting ? <Hand aria-hidden className="status-denied" /> : <Spinner />}
          <span className="clip">{say(row.title)}</span>
          {row.waiting && <span className="clip line-summary">{t('ui.activity.waiting')}</span>}
        </div>
      )
    case 'status':
      return (
        <div className="line line-status" role="status">
          <Spinner />
          {say(row.text)}
        </div>
      )
    case 'notice': {
      const compact = row.failed === 'compaction' || undefined
      return (
        <Callout {...row.notice}>
          {isLast && isPlanLimit(row.notice.text) && (
            <Button onClick={() => window.open(CHATGPT_USAGE)}>{t('chatgpt.manageUsage')}</Button>
          )}
          {isLast && isAboutKey(row.notice.text) && (
            <Button onClick={() => setSettingsOpen(true)}>{t('conversation.openSettings')}</Button>
          )}
          {isLast && row.notice.level === 'error' && (
            <Button onClick={singleClick(() => act('turn.start', { projectId, conversationId, compact }))}>
              <RotateCw aria-hidden />
              {t('ui.retry')}
            </Button>
          )}
        </Callout>
      )
    }
  }
})
