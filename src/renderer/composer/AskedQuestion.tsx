import { MessageCircleQuestion } from 'lucide-react'
import { useId } from 'react'
import { t } from '@shared/i18n'
import type { Answer, Question } from '@shared/questions'
import { answerQuestion, AskingAgent } from '../approvals/question'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { onEnter } from '../ui/keys'

/** A question of the model's. It never takes the focus, so a key meant for the composer cannot answer. */
export function AskedQuestion({
  questionId,
  question,
}: {
  questionId: string
  question: Extract<Question, { kind: 'question' }>
}) {
  const { text, options, from } = question
  const id = useId()
  const [own, setOwn] = useUnsaved(`${questionId}:answer`, '')

  const reply = (answer: Answer) => answerQuestion(questionId, answer)
  const replyOwn = () => own.trim() && reply({ allow: true, text: own.trim() })

  return (
    <div className="composer-question" role="group" aria-labelledby={id}>
      <AskingAgent name={from} />
      <div className="composer-question-text">
        <MessageCircleQuestion aria-hidden />
        <p id={id}>{text}</p>
      </div>
      {options.map((option, index) => (
        <Button key={index} onClick={singleClick(() => reply({ allow: true, text: option }))}>
          {option}
        </Button>
      ))}
      <div className="cluster">
        <input
          className="input"
          aria-label={t('composer.question.own')}
          placeholder={t('composer.question.own')}
          value={own}
          onChange={({ target }) => setOwn(() => target.value)}
          onKeyDown={onEnter(replyOwn)}
        />
        <Button onClick={singleClick(() => reply({ allow: false }))}>{t('composer.question.skip')}</Button>
        <Button look="primary" disabled={!own.trim()} onClick={singleClick(replyOwn)}>
          {t('composer.question.answer')}
        </Button>
      </div>
    </div>
  )
}
