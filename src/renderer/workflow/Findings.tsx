import { t } from '@shared/i18n'
import type { Finding } from '@shared/workflow'
import { PlaceLink } from '../conversation/PlaceLink'

interface Props {
  findings: Finding[]
  chosen: string[]
  onChoose: (ids: string[]) => void
}

export const Findings = ({ findings, chosen, onChoose }: Props) => (
  <ul className="plain-list findings" aria-label={t('plan.findings')}>
    {findings.map(({ id, title, severity, path, line, status }, index) => (
      <li key={index}>
        <label className="cluster">
          <input
            type="checkbox"
            disabled={status !== 'open'}
            checked={chosen.includes(id)}
            onChange={({ target }) => onChoose(target.checked ? [...chosen, id] : chosen.filter((one) => one !== id))}
          />
          <span className="muted">{id}</span> <span>{title}</span>
        </label>
        {status === 'open' ? (
          severity && <span className={`small severity-${severity}`}>{t(`finding.${severity}`)}</span>
        ) : (
          <span className={`small ${status === 'fixed' ? 'status-ok' : 'muted'}`}>{t(`finding.${status}`)}</span>
        )}
        {path && (
          <span className="small">
            <PlaceLink place={{ path, line }} />
          </span>
        )}
      </li>
    ))}
  </ul>
)
