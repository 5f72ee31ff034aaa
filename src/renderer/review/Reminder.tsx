import { phrase, t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { discardReview, openReview } from '../state/reviews'
import { Button, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { countFiles } from './files'

export function Reminder({ review: { id, kind, waits, files } }: { review: Review }) {
  const count = countFiles(files)
  return waits ? (
    <Callout level="warning" text={phrase('review.waiting', { count })}>
      <Button onClick={() => openReview(undefined)}>{t('review.show')}</Button>
    </Callout>
  ) : (
    <Callout level="info" text={phrase(`review.${kind}.left`, { count })}>
      <Button look="quiet" onClick={singleClick(() => discardReview(id))}>
        {t('review.discard')}
      </Button>
      <Button onClick={() => openReview(id)}>{t('review.reopen')}</Button>
    </Callout>
  )
}
