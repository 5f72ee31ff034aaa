import './agents.css'
import { Bot } from 'lucide-react'
import { t } from '@shared/i18n'

/** Names the sub-agent that a question comes from, if one does. */
export const From = ({ name }: { name?: string }) =>
  name && (
    <p className="cluster agent-from muted small">
      <Bot aria-hidden />
      <span className="clip">{t('agentPane.from', { name })}</span>
    </p>
  )
