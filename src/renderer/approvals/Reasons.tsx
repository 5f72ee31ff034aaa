import { say, t, type Phrase } from '@shared/i18n'

/** The model and the command line are told a setting's key. The window names the tab that it is on. */
function inWindow(reason: Phrase): string {
  if (typeof reason === 'string') return reason
  const { key, values } = reason
  const group = String(values?.setting).split('.')[0]
  const tab = group === 'permissions' ? 'permissions' : group === 'tools' ? 'auto' : undefined
  if (!tab) return say(reason)
  const setting = t('ui.settings.part', { whole: t('ui.settings'), part: t(`ui.tab.${tab}`) })
  return t(key, { ...values, setting, ...(values?.verdict === 'ask' && { verdict: t('ui.value.ask') }) })
}

/** Why the user is asked, each reason once. */
export const Reasons = ({ reasons }: { reasons: Phrase[] }) =>
  reasons.length > 0 && <p className="muted small">{[...new Set(reasons.map(inWindow))].join(' ')}</p>
