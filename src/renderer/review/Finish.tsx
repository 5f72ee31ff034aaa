import '../approvals/approvals.css'
import { useState } from 'react'
import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { Reasons } from '../approvals/Reasons'
import { actOn } from '../state/reviews'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { useFinishing } from './finishing'

/** The foot of a review. It never takes the focus, so a key meant for the composer cannot decide. */
export function Finish({ review }: { review: Review }) {
  const { id, kind, reasons, offersAuto, files } = review
  const [note, setNote] = useState(review.note)
  const [acceptEdits, setAcceptEdits] = useUnsaved(`${id}:acceptEdits`, false)
  const { busy, finish } = useFinishing(id)

  const reverts = kind === 'applied' && files.some(({ choice }) => choice === 'rejected' || choice === 'mixed')

  return (
    <div className="decision">
      {!offersAuto && <Reasons reasons={reasons} />}
      {offersAuto && (
        <label className="cluster small">
          <input
            type="checkbox"
            checked={acceptEdits}
            onChange={({ target }) => setAcceptEdits(() => target.checked)}
          />
          {t('review.auto')}
        </label>
      )}
      {files.some(({ choice }) => choice) && <p className="muted small">{t('review.rest')}</p>}
      <div className="cluster">
        <input
          className="input"
          aria-label={t('review.note')}
          placeholder={t('review.note.hint')}
          value={note}
          onChange={({ target }) => {
            setNote(target.value)
            void actOn(id, { type: 'note', text: target.value })
          }}
        />
        {(['rejected', 'accepted'] as const).map((rest) => (
          <Button
            key={rest}
            look={rest === 'accepted' ? 'primary' : undefined}
            title={t(`review.${kind}.all.${rest}.hint`)}
            disabled={busy}
            onClick={singleClick(() => void finish(rest, acceptEdits && offersAuto && rest === 'accepted'))}
          >
            {t(reverts && rest === 'accepted' ? 'review.applied.finish' : `review.${kind}.all.${rest}`)}
          </Button>
        ))}
      </div>
    </div>
  )
}
