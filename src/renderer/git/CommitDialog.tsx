// From a conversation's changes to a commit, and on to its push.
import './git.css'
import { useState } from 'react'
import type { Committed } from '@shared/git'
import { t } from '@shared/i18n'
import { act } from '../state/app'
import { openPublish } from '../state/git'
import { useOverlays } from '../state/layout'
import { useAnswer } from '../state/requests'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { Modal } from '../ui/frames'
import { Loading } from '../ui/Spinner'
import { CommitForm } from './CommitForm'
import { Publish } from './Publish'

function close(): void {
  act('commit.stop', undefined)
  useOverlays.setState({ committing: undefined })
}

interface Props {
  projectId: number
  conversationId: string
}

function CommitStep({ projectId, conversationId }: Props) {
  const [attempts, setAttempts] = useState(0)
  const plan = useAnswer('commit.plan', { conversationId }, attempts)
  const planAgain = () => setAttempts(attempts + 1)

  if (!plan) return <Loading />
  if (plan.ok) {
    return (
      <CommitForm
        projectId={projectId}
        conversationId={conversationId}
        preview={plan.value}
        onStale={planAgain}
        onCommitted={(made) => openPublish(conversationId, made)}
        onClose={close}
      />
    )
  }
  return (
    <div className="stack git-form">
      <Failure error={plan.error} />
      <div className="cluster git-buttons">
        <Button onClick={planAgain}>{t('ui.retry')}</Button>
      </div>
    </div>
  )
}

export default function CommitDialog({ made, ...props }: Props & { made?: Committed }) {
  return (
    <Modal title={t('commit.title')} className="commit-dialog" onClose={close}>
      {made ? <Publish conversationId={props.conversationId} made={made} onClose={close} /> : <CommitStep {...props} />}
    </Modal>
  )
}
