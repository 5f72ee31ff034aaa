import { t } from '@shared/i18n'
import type { Activity } from '@shared/ipc'
import { Spinner } from '../ui/Spinner'

export function ActivityMark({ activity }: { activity: Activity }) {
  const label = t(`ui.activity.${activity}`)
  if (activity === 'running') return <Spinner label={label} />
  return <span className={`activity ${activity}`} role="img" aria-label={label} title={label} />
}
