import { X } from 'lucide-react'
import type { ShownExhibit } from '@shared/channels/window'
import { phrase, say, t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import type { ProjectOffer } from '@shared/trust'
import { act, dismiss, useApp } from '../state/app'
import { setTrustOpen } from '../state/layout'
import { Button, IconButton, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'

function TrustBanner({ offer }: { offer?: ProjectOffer }) {
  if (!offer || offer.trusted) return null
  return (
    <Callout level="warning" text={phrase(offer.changed ? 'ui.trust.changed' : 'ui.trust.untrusted')}>
      <Button onClick={() => setTrustOpen(true)}>{t('ui.trust.look')}</Button>
    </Callout>
  )
}

/** What tools have open outside this window. */
function Exhibits({ exhibits }: { exhibits: ShownExhibit[] }) {
  return exhibits.map(({ id, name, isHeld }) => (
    <Callout
      key={id}
      level={isHeld ? 'warning' : 'info'}
      text={phrase(isHeld ? 'ui.exhibit.held' : 'ui.exhibit.open', { name: say(name) })}
    >
      <Button onClick={() => act('exhibit.act', { id, action: 'raise' })}>{t('ui.exhibit.raise')}</Button>
      <Button onClick={singleClick(() => act('exhibit.act', { id, action: isHeld ? 'handBack' : 'takeOver' }))}>
        {t(isHeld ? 'ui.exhibit.handBack' : 'ui.exhibit.takeOver')}
      </Button>
      <IconButton
        icon={X}
        label={t('ui.exhibit.close', { name: say(name) })}
        onClick={() => act('exhibit.act', { id, action: 'close' })}
      />
    </Callout>
  ))
}

/** A problem in the settings stays until it is fixed; anything else can be dismissed. */
export function Notices({ overview }: { overview: Overview }) {
  const notices = useApp((state) => state.notices)
  return (
    <div className="notices">
      <TrustBanner offer={overview.settings.offer} />
      <Exhibits exhibits={overview.exhibits} />
      {overview.settingsProblems.map((problem, index) => (
        <Callout key={index} {...problem} />
      ))}
      {notices.map((notice) => (
        <Callout key={say(notice.text)} {...notice}>
          <IconButton icon={X} label={t('ui.dismiss')} onClick={() => dismiss(notice)} />
        </Callout>
      ))}
    </div>
  )
}
