import { Hand } from 'lucide-react'
import { useId } from 'react'
import { say, t } from '@shared/i18n'
import type { Question } from '@shared/questions'
import { From } from '../agents/From'
import { CommandText } from '../terminal/CommandText'
import { Callout } from '../ui/Callout'
import { visible } from '../ui/text'
import { Decision } from './Decision'

/** Not modal: the conversation, the other conversations and Stop all stay usable while it is open. */
export function Approval({
  questionId,
  question,
}: {
  questionId: string
  question: Extract<Question, { kind: 'approval' }>
}) {
  const id = useId()
  const { title, subject, reasons, rules, warning } = question
  const isCommand = subject.kind === 'command'
  return (
    <div className="approval" role="dialog" aria-labelledby={`${id}title`} aria-describedby={`${id}subject`}>
      <div className="cluster">
        <Hand aria-hidden />
        <h2 id={`${id}title`} className="clip">
          {isCommand ? t('ui.approval.command') : say(title)}
        </h2>
      </div>
      <From name={question.from} />
      <pre id={`${id}subject`}>
        {isCommand ? (
          <CommandText command={subject.command} />
        ) : (
          visible(subject.kind === 'text' ? subject.text : subject.paths.join('\n'))
        )}
      </pre>
      {isCommand && subject.cwd !== '.' && subject.cwd !== '' && (
        <p className="muted small">{t('ui.approval.folder', { folder: visible(subject.cwd) })}</p>
      )}
      {warning && <Callout level="warning" text={warning} />}
      <Decision questionId={questionId} reasons={reasons} rules={rules} yes={t('ui.allowOnce')} no={t('ui.deny')} />
    </div>
  )
}
