import { X } from 'lucide-react'
import type { ShownExhibit } from '@shared/channels/window'
import { phrase, say, t } from '@shared/i18n'
import { act } from '../state/app'
import { Button, IconButton, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'

/** What tools have open outside this window. */
export function Exhibits({ exhibits }: { exhibits: ShownExhibit[] }) {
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
