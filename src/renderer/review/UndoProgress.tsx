import './undo.css'
import { t } from '@shared/i18n'
import { useUndoProgress } from '../state/undo'

/** The line that shows how far a long undo, redo or revert has got. */
export function UndoProgress({ conversationId }: { conversationId: string }) {
  const progress = useUndoProgress((state) => state[conversationId])
  if (!progress) return null
  const { stage, done, total } = progress
  const text = t(`undoProgress.${stage}`, { done: done.toLocaleString(), total: total.toLocaleString() })
  return (
    <p className="cluster undo-progress muted small">
      {text}
      <progress aria-label={text} value={done} max={total} />
    </p>
  )
}
