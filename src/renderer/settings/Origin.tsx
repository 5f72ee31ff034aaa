import { t } from '@shared/i18n'
import type { Source } from '@shared/settings'

/** The source of a value that has a form of its own. */
export const Origin = ({ source }: { source?: Source }) =>
  source === 'project' ? (
    <p className="setting-warning small">{t('ui.source.projectSets')}</p>
  ) : (
    <p className="muted small">{t('ui.source.from', { source: t(`ui.source.${source ?? 'default'}`) })}</p>
  )
