// What approvals, reviews and the model's questions share: who asks, why, and how the answer is sent.
import '../agents/agents.css'
import { Bot } from 'lucide-react'
import { say, t, type Phrase } from '@shared/i18n'
import type { Answer } from '@shared/questions'
import { request } from '../state/app'
import { forgetUnsaved } from '../state/unsaved'
import { focusComposer } from '../ui/keys'

/** Names the sub-agent that a question comes from, if one does. */
export const AskingAgent = ({ name }: { name?: string }) =>
  name && (
    <p className="cluster agent-from muted small">
      <Bot aria-hidden />
      <span className="clip">{t('agentPane.from', { name })}</span>
    </p>
  )

/** The model and the command line are told a setting's key. The window names the tab that it is on. */
function describeReason(reason: Phrase): string {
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
  reasons.length > 0 && <p className="muted small">{[...new Set(reasons.map(describeReason))].join(' ')}</p>

export function answerQuestion(questionId: string, answer: Answer): void {
  void request('question.answer', { questionId, answer }).then(({ ok }) => ok && forgetUnsaved(questionId))
  focusComposer()
}
