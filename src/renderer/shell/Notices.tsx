import { X } from 'lucide-react'
import { say, t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { dismiss, useApp } from '../state/app'
import { TrustBanner } from '../trust/TrustBanner'
import { IconButton } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { Exhibits } from './Exhibits'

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
