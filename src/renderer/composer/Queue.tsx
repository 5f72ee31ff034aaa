import { CornerDownRight, Undo2 } from 'lucide-react'
import { t } from '@shared/i18n'
import { useApp } from '../state/app'
import { Button, singleClick } from '../ui/Button'
import { focusComposer } from './focus'
import { takeBack } from './steering'

/** The steering messages that the model has not been given yet. */
export function Queue({ conversationId }: { conversationId: string }) {
  const queued = useApp((state) => state.transcript?.live?.queued)
  if (!queued?.length) return null
  return (
    <section className="composer-queue" aria-label={t('composer.queue')}>
      <p className="muted small">{t('composer.queue')}</p>
      <ul className="plain-list">
        {queued.map((message) => (
          <li key={message.id} className="cluster">
            <CornerDownRight aria-hidden className="muted" />
            <span id={`queued-${message.id}`} className="grow clip" title={message.text}>
              {message.text || message.attachments?.map(({ name }) => name).join(', ')}
            </span>
            {Boolean(message.attachments?.length) && (
              <span className="muted small">
                {t('composer.attachments.count', { count: message.attachments?.length ?? 0 })}
              </span>
            )}
            <Button
              look="quiet"
              className="small"
              aria-describedby={`queued-${message.id}`}
              onClick={singleClick(() => {
                void takeBack(conversationId, message)
                focusComposer()
              })}
            >
              <Undo2 aria-hidden />
              {t('composer.takeBack')}
            </Button>
          </li>
        ))}
      </ul>
    </section>
  )
}
