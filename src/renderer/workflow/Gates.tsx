import { useState } from 'react'
import type { Gate } from '@shared/channels/workflow'
import { phrase, t } from '@shared/i18n'
import type { WorkDocument } from '@shared/workflow'
import { focusComposer } from '../composer/focus'
import { useApp } from '../state/app'
import { changeDraft, draftOf, useDrafts } from '../state/drafts'
import { uncoverConversation } from '../state/layout'
import { useRequest } from '../state/request'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { onEnter } from '../ui/keys'
import { Findings } from './Findings'

/** What the user can do with a document. Each choice starts a turn. */
export function Gates({ projectId, document }: { projectId: number; document: WorkDocument }) {
  const { path, kind, version, source, findings } = document
  const conversationId = useApp(({ transcript }) => transcript?.conversationId)
  const running = useApp(({ overview }) =>
    overview?.conversations.some(({ id, activity }) => id === conversationId && activity !== 'done'),
  )
  const { error, request } = useRequest()
  const key = `revise:${projectId}:${path}`
  const wish = useDrafts((state) => state.drafts[key]?.text ?? '')
  const [ticked, setTicked] = useUnsaved<string[]>(`findings:${projectId}:${path}`, [])
  const [passing, setPassing] = useState(false)
  const [confirmingFor, setConfirmingFor] = useState<string>()

  const chosen = findings.filter(({ id, status }) => status === 'open' && ticked.includes(id)).map(({ id }) => id)
  const stale = [document, ...(source ? [source] : [])].filter(({ approval }) => approval === 'changed')
  const confirming = confirmingFor === version && stale.length > 0
  const busy = running || passing

  async function pass(gate: Gate): Promise<void> {
    if (busy) return
    setPassing(true)
    const passed = await request('workflow.pass', { projectId, conversationId, path, gate })
    setPassing(false)
    setConfirmingFor(undefined)
    if (!passed) return
    if (gate.action === 'revise' && draftOf(key).text === gate.request) changeDraft(key, { text: '' })
    if (gate.action === 'fix') setTicked(() => [])
    uncoverConversation()
    focusComposer()
  }
  const approve = () => void pass({ action: 'approve', version })
  const revise = () => void (wish.trim() && pass({ action: 'revise', request: wish }))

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
        value={wish}
        onChange={({ target }) => changeDraft(key, { text: target.value })}
        onKeyDown={onEnter(revise)}
      />
      <div className="cluster plan-actions">
        <p className="grow muted small" role="status">
          {running ? t('plan.running') : confirming && t('plan.confirm')}
        </p>
        {confirming ? (
          <Button onClick={() => setConfirmingFor(undefined)}>{t('plan.confirm.no')}</Button>
        ) : (
          <Button disabled={busy || !wish.trim()} onClick={singleClick(revise)}>
            {t('plan.revise')}
          </Button>
        )}
        {(kind === 'design' || kind === 'plan') && (
          <Button
            look="primary"
            disabled={busy}
            onClick={singleClick(stale.length === 0 || confirming ? approve : () => setConfirmingFor(version))}
          >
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
