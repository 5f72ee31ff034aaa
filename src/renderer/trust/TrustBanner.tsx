import { phrase, t } from '@shared/i18n'
import type { ProjectOffer } from '@shared/trust'
import { setTrustOpen } from '../state/layout'
import { Button } from '../ui/Button'
import { Callout } from '../ui/Callout'

export function TrustBanner({ offer }: { offer?: ProjectOffer }) {
  if (!offer || offer.trusted) return null
  return (
    <Callout level="warning" text={phrase(offer.changed ? 'ui.trust.changed' : 'ui.trust.untrusted')}>
      <Button onClick={() => setTrustOpen(true)}>{t('ui.trust.look')}</Button>
    </Callout>
  )
}
