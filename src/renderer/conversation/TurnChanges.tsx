import { FileDiff, Redo2, Undo2 } from 'lucide-react'
import { use } from 'react'
import { t } from '@shared/i18n'
import { useApp } from '../state/app'
import { openApplied } from '../state/reviews'
import { openUndo } from '../state/undo'
import { singleClick } from '../ui/Button'
import { ListContext } from './context'

/** The line under a turn that changed files. */
export function TurnChanges({ turn }: { turn: number }) {
  const { conversationId, idle } = use(ListContext)
  const undone = useApp(({ transcript }) => transcript?.undoneTurns.includes(turn))
  const direction = undone ? 'redo' : 'undo'
  return (
    <div className="cluster turn-changes">
      <button className="line" onClick={() => openApplied(conversationId, turn)}>
        <FileDiff aria-hidden />
        {t('conversation.changes')}
      </button>
      {idle && (
        <button className="line" onClick={singleClick(() => openUndo(conversationId, turn, direction))}>
          {undone ? <Redo2 aria-hidden /> : <Undo2 aria-hidden />}
          {t(`do.${direction}Turn`)}
        </button>
      )}
      {undone && <span className="muted small">{t('conversation.undone')}</span>}
    </div>
  )
}
