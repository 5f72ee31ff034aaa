import { BookMarked } from 'lucide-react'
import { t } from '@shared/i18n'
import type { View } from '@shared/views'
import { useAnswer } from '../state/answer'
import { act } from '../state/app'
import { useStoredVersion } from '../state/stored'
import { Button, singleClick } from '../ui/Button'

/** Never folded: the user should see what will be remembered. */
export function NoteRow({ view: { id, text, scope } }: { view: Extract<View, { kind: 'note' }> }) {
  const found = useAnswer('note.find', { id }, `${id} ${useStoredVersion()}`)
  const isGone = found?.ok && (found.value?.text !== text || found.value.forgotten)
  return (
    <div className="note-row">
      <BookMarked aria-hidden />
      <p className="grow">
        <span className="muted">{t(`noteRow.${scope}`)}</span> {isGone ? <s className="muted">{text}</s> : text}
      </p>
      {isGone ? (
        <span className="muted small" role="status">
          {t('noteRow.gone')}
        </span>
      ) : (
        <Button
          look="quiet"
          onClick={singleClick(() => act('note.change', { id, change: { action: 'takeBack', text } }))}
        >
          {t('noteRow.takeBack')}
        </Button>
      )}
    </div>
  )
}
