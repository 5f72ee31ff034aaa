import { Hand } from 'lucide-react'
import { useId } from 'react'
import { say, t } from '@shared/i18n'
import type { Question } from '@shared/questions'
import { Decision } from './Decision'

/** Control and direction characters could make a command look like another, so they are spelled out. */
const visible = (text: string): string =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)

/** Not modal: the conversation, the other conversations and Stop all stay usable while it is open. */
export function Approval({
  questionId,
  question,
}: {
  questionId: string
  question: Extract<Question, { kind: 'approval' }>
}) {
  const id = useId()
  const { title, subject, reasons } = question
  const isCommand = subject.kind === 'command'
  return (
    <div className="approval" role="dialog" aria-labelledby={`${id}title`} aria-describedby={`${id}subject`}>
      <div className="cluster">
        <Hand aria-hidden />
        <h2 id={`${id}title`} className="clip">
          {isCommand ? t('ui.approval.command') : say(title)}
        </h2>
      </div>
      <pre id={`${id}subject`}>{visible(isCommand ? subject.command : subject.paths.join('\n'))}</pre>
      {isCommand && subject.cwd !== '.' && subject.cwd !== '' && (
        <p className="muted small">{t('ui.approval.folder', { folder: visible(subject.cwd) })}</p>
      )}
      <Decision questionId={questionId} reasons={reasons} yes={t('ui.allowOnce')} no={t('ui.deny')} />
    </div>
  )
}
