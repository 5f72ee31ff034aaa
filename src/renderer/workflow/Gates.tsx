import { useState } from 'react'
import type { Gate } from '@shared/channels/workflow'
import { phrase, t } from '@shared/i18n'
import type { Finding, WorkDocument } from '@shared/workflow'
import { choicesForNew, clearPendingChoice } from '../composer/model-choice'
import { PlaceLink } from '../conversation/PlaceLink'
import { useApp } from '../state/app'
import { useOpenConversation, useStartsInDraft } from '../state/drafts'
import { uncoverConversation } from '../state/layout'
import { useRequest } from '../state/requests'
import { useUnsaved } from '../state/unsaved'
import { changeUnsent, getUnsent, useUnsent } from '../state/unsent'
import { Button, singleClick } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { focusComposer } from '../ui/focus'
import { onEnter } from '../ui/keys'

interface FindingsProps {
  findings: Finding[]
  chosen: string[]
  onChoose: (ids: string[]) => void
}

const Findings = ({ findings, chosen, onChoose }: FindingsProps) => (
  <ul className="plain-list findings" aria-label={t('plan.findings')}>
    {findings.map(({ id, title, severity, path, line, status }, index) => (
      <li key={index}>
        <label className="cluster">
          <input
            type="checkbox"
            disabled={status !== 'open'}
            checked={chosen.includes(id)}
            onChange={({ target }) => onChoose(target.checked ? [...chosen, id] : chosen.filter((one) => one !== id))}
          />
          <span className="muted">{id}</span> <span>{title}</span>
        </label>
        {status === 'open' ? (
          severity && <span className={`small severity-${severity}`}>{t(`finding.${severity}`)}</span>
        ) : (
          <span className={`small ${status === 'fixed' ? 'status-ok' : 'muted'}`}>{t(`finding.${status}`)}</span>
        )}
        {path && (
          <span className="small">
            <PlaceLink place={{ path, line }} />
          </span>
        )}
      </li>
    ))}
  </ul>
)

/** What the user can do with a document. Each choice starts a turn. */
export function Gates({ projectId, document }: { projectId: number; document: WorkDocument }) {
  const { path, kind, version, source, findings } = document
  const conversationId = useApp(({ transcript }) => transcript?.conversationId)
  const conversation = useOpenConversation()
  const running = conversation !== undefined && conversation.activity !== 'done'
  const startsInDraft = useStartsInDraft((choices) => choices[projectId])
  const isInDraft = conversation ? conversation.inDraft : startsInDraft
  const { error, request } = useRequest()
  const key = `revise-${projectId}:${path}`
  const revision = useUnsent((state) => state.byKey[key]?.text ?? '')
  const [ticked, setTicked] = useUnsaved<string[]>(`findings:${projectId}:${path}`, [])
  const [passing, setPassing] = useState(false)
  const [confirmingFor, setConfirmingFor] = useState<{ version: string; draft?: boolean }>()

  const chosen = findings.filter(({ id, status }) => status === 'open' && ticked.includes(id)).map(({ id }) => id)
  const stale = [document, ...(source ? [source] : [])].filter(({ approval }) => approval === 'changed')
  const confirming = confirmingFor?.version === version && stale.length > 0
  const busy = running || passing

  async function pass(gate: Gate, draft = isInDraft): Promise<void> {
    if (busy) return
    setPassing(true)
    const choices = conversationId ? undefined : choicesForNew(projectId)
    const passed = await request('workflow.pass', { projectId, conversationId, path, gate, ...choices, draft })
    setPassing(false)
    setConfirmingFor(undefined)
    if (!passed) return
    if (!conversationId) clearPendingChoice(projectId)
    if (gate.action === 'revise' && getUnsent(key).text === gate.request) changeUnsent(key, { text: '' })
    if (gate.action === 'fix') setTicked(() => [])
    uncoverConversation()
    focusComposer()
  }
  function approve(draft?: boolean): void {
    if (confirming) void pass({ action: 'approve', version }, confirmingFor.draft)
    else if (stale.length > 0) setConfirmingFor({ version, draft })
    else void pass({ action: 'approve', version }, draft)
  }
  const revise = () => void (revision.trim() && pass({ action: 'revise', request: revision }))

  return (
    <div className="plan-gates">
      {findings.length > 0 && <Findings findings={findings} chosen={chosen} onChoose={(ids) => setTicked(() => ids)} />}
      {stale.map((one) => (
        <Callout key={one.path} level="warning" text={phrase('workflow.stale', { path: one.path })} />
      ))}
      <Failure error={error} />
      <textarea
        className="input plan-request"
        aria-label={t('plan.request')}
        placeholder={t('plan.request')}
        value={revision}
        onChange={({ target }) => changeUnsent(key, { text: target.value })}
        onKeyDown={onEnter(revise)}
      />
      <div className="cluster plan-actions">
        <p className="grow muted small" role="status">
          {running ? t('plan.running') : confirming && t('plan.confirm')}
        </p>
        {confirming ? (
          <Button onClick={() => setConfirmingFor(undefined)}>{t('plan.confirm.no')}</Button>
        ) : (
          <Button disabled={busy || !revision.trim()} onClick={singleClick(revise)}>
            {t('plan.revise')}
          </Button>
        )}
        {kind === 'plan' && !isInDraft && !confirming && (
          <Button disabled={busy} title={t('draft.startPlan.hint')} onClick={singleClick(() => approve(true))}>
            {t('draft.startPlan')}
          </Button>
        )}
        {(kind === 'design' || kind === 'plan') && (
          <Button look="primary" disabled={busy} onClick={singleClick(() => approve())}>
            {t(confirming ? 'plan.confirm.yes' : `plan.approve.${kind}`)}
          </Button>
        )}
        {findings.some(({ status }) => status === 'open') && (
          <Button
            look="primary"
            disabled={busy || chosen.length === 0}
            onClick={singleClick(() => void pass({ action: 'fix', version, findingIds: chosen }))}
          >
            {t('plan.fix', { count: chosen.length })}
          </Button>
        )}
      </div>
    </div>
  )
}
