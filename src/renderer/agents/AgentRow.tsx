import { Check, Hand } from 'lucide-react'
import { use, type ReactNode } from 'react'
import { say, t, type Phrase } from '@shared/i18n'
import type { LiveAgent, LiveTurn } from '@shared/live'
import { ListContext } from '../conversation/context'
import { showAgent, type AgentName } from '../state/layout'
import { Line } from '../ui/Button'
import { Spinner } from '../ui/Spinner'

interface Props {
  agent: AgentName
  icon: ReactNode
  title: Phrase
  summary?: string
}

/** A row that opens the sub-agent's transcript beside the conversation. */
export function AgentRow({ agent: { conversationId, name }, icon, title, summary }: Props) {
  const { trail = [] } = use(ListContext)
  return (
    <Line
      icon={icon}
      text={say(title)}
      summary={summary}
      title={t('agentPane.open', { name })}
      onClick={() => showAgent([...trail, { conversationId, name }])}
    />
  )
}

function activityOf(live?: LiveTurn): string {
  if (!live) return t('agentPane.finished')
  const doing = live.status ?? live.calls.at(-1)?.title
  if (doing) return say(doing)
  return t(live.text ? 'agentPane.writing' : live.reasoning ? 'ui.thinking' : 'ui.working')
}

export function LiveAgentRow({ agent, title, waiting }: { agent: LiveAgent; title: Phrase; waiting: boolean }) {
  const { live } = agent
  const waits = waiting && live !== undefined
  return (
    <AgentRow
      agent={agent}
      icon={waits ? <Hand aria-hidden className="status-denied" /> : live ? <Spinner /> : <Check aria-hidden />}
      title={title}
      summary={waits ? t('ui.activity.waiting') : activityOf(live)}
    />
  )
}
