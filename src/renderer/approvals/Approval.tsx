import { Hand } from 'lucide-react'
import { useId } from 'react'
import { say, t, type Phrase } from '@shared/i18n'
import type { Question, Subject } from '@shared/questions'
import { From } from '../agents/From'
import { CommandText } from '../terminal/CommandText'
import { Callout } from '../ui/Callout'
import { visible } from '../ui/text'
import { Decision } from './Decision'

/** The subject stands in full below the heading, so the heading does not repeat it. */
function headingOf(title: Phrase, subject: Subject): string {
  if (subject.kind === 'command') return t('ui.approval.command')
  const heading = say(title)
  const first = subject.kind === 'text' && subject.text.split('\n', 1)[0]
  // An address may have gained its last slash only in the subject.
  const repeated = first && [first, first.replace(/\/$/, '')].find((text) => heading.endsWith(` ${text}`))
  return repeated ? `${heading.slice(0, -repeated.length).trimEnd()}…` : heading
}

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
          {headingOf(title, subject)}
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
      <Decision questionId={questionId} reasons={reasons} rules={rules} />
    </div>
  )
}
