// Where an approval stands: at the end of its conversation, or above the composer while a pane covers that.
import { phrase, t } from '@shared/i18n'
import { useApproval } from '../state/app'
import { paneCoversQuery, useMatches } from '../state/layout'
import { useShownTab } from '../state/panes'
import { Button } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { focusComposer } from '../ui/focus'
import { Approval } from './Approval'
import { showApproval, useIsInSight } from './keys'

function useIsCovered(): boolean {
  const isNarrow = useMatches(paneCoversQuery)
  return useShownTab() !== undefined && isNarrow
}

function PendingApproval() {
  const pending = useApproval()
  if (pending?.question.kind !== 'approval') return null
  return <Approval key={pending.id} questionId={pending.id} question={pending.question} />
}

/** It is the list's footer and not a row, so that scrolling away unmounts neither its fields nor its buttons. */
export function ApprovalInTranscript() {
  const isCovered = useIsCovered()
  return (
    <div className="column approval-place" aria-live="polite">
      {!isCovered && <PendingApproval />}
    </div>
  )
}

/** The reminder floats over the conversation, since taking room from that would move the approval in and out of sight. */
export function ApprovalInDock() {
  const isInSight = useIsInSight()
  if (useIsCovered()) return <PendingApproval />
  if (isInSight !== false) return null
  return (
    <div className="approval-reminder">
      <Callout level="warning" text={phrase('approval.waiting')}>
        <Button
          onClick={() => {
            showApproval()
            focusComposer()
          }}
        >
          {t('approval.show')}
        </Button>
      </Callout>
    </div>
  )
}
