// What approvals, reviews and the model's questions share: who asks, why, and how the answer is sent.
import { Bot } from 'lucide-react'
import { say, t, type Phrase } from '@shared/i18n'
import type { Answer } from '@shared/questions'
import { inPlainWords } from '@shared/reasons'
import { request } from '../state/app'
import { forgetUnsaved } from '../state/unsaved'
import { pageLanguage } from '../ui/format'
import { focusComposer } from '../ui/focus'

/** Names the sub-agent that a question comes from, if one does. */
export const AskingAgent = ({ name }: { name?: string }) =>
  name && (
    <p className="cluster muted small">
      <Bot aria-hidden />
      <span className="clip">{t('agentPane.from', { name })}</span>
    </p>
  )

const either = new Intl.ListFormat(pageLanguage, { type: 'disjunction' })

/** The commands of a line that no rule covers share one sentence. */
function sentencesOf(reasons: Phrase[]): string[] {
  const commandIn = (reason: Phrase) =>
    typeof reason !== 'string' && reason.key === 'shell.noRule' && reason.values?.command
  const commands = either.format(new Set(reasons.flatMap((reason) => commandIn(reason) || []).map((one) => `“${one}”`)))
  return reasons.map((reason) => (commandIn(reason) ? t('approval.noRule', { commands }) : say(inPlainWords(reason))))
}

/** Why the user is asked, each reason once. */
export const Reasons = ({ reasons }: { reasons: Phrase[] }) =>
  reasons.length > 0 && <p className="muted small">{[...new Set(sentencesOf(reasons))].join(' ')}</p>

export function answerQuestion(questionId: string, answer: Answer): void {
  void request('question.answer', { questionId, answer }).then(({ ok }) => ok && forgetUnsaved(questionId))
  focusComposer()
}
