import { say, type Phrase } from '@shared/i18n'

/** Why the user is asked, each reason once. */
export const Reasons = ({ reasons }: { reasons: Phrase[] }) =>
  reasons.length > 0 && <p className="muted small">{[...new Set(reasons.map(say))].join(' ')}</p>
