import { ArrowRight } from 'lucide-react'
import { t } from '@shared/i18n'
import type { Transcript } from '@shared/ipc'
import { focusComposer } from '../composer/focus'
import { act, useApp } from '../state/app'
import { singleClick } from '../ui/Button'
import { isOpen } from './Checklist'

function offerAfter({ entries, live, mode, todos, changedTurns, undoneTurns }: Transcript) {
  const last = entries.findLast(({ type }) => type !== 'feedback' && type !== 'compaction')
  if (live || last?.type !== 'reply' || last.partial) return undefined
  if (mode === 'ask') return 'code'
  const hasChanged = changedTurns.includes(last.turn) && !undoneTurns.includes(last.turn)
  return mode === 'code' && hasChanged && !todos.some(isOpen) ? 'review' : undefined
}

/** The mode that follows from the turn that has just ended. */
export function Offer({ projectId, conversationId }: { projectId: number; conversationId: string }) {
  const mode = useApp(({ transcript }) => transcript && offerAfter(transcript))
  if (!mode) return null
  function accept() {
    if (mode) act('turn.start', { projectId, conversationId, mode, message: { text: t(`offer.${mode}.message`) } })
    focusComposer()
  }
  return (
    <button className="line offer" onClick={singleClick(accept)}>
      <ArrowRight aria-hidden />
      {t(`offer.${mode}`)}
    </button>
  )
}
