import './approvals.css'
import { t, type Phrase } from '@shared/i18n'
import type { Answer } from '@shared/questions'
import type { Rule } from '@shared/trust'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { onEnter } from '../ui/keys'
import { AlwaysAllow } from './AlwaysAllow'
import { answerQuestion } from './answer'
import { Reasons } from './Reasons'

interface Props {
  questionId: string
  reasons: Phrase[]
  rules?: Rule[]
}

/** The foot of an approval. It never takes the focus, so a key meant for the composer cannot answer. */
export function Decision({ questionId, reasons, rules = [] }: Props) {
  const [note, setNote] = useUnsaved(`${questionId}:note`, '')

  const reply = (answer: Answer) => answerQuestion(questionId, answer)
  const refuse = () => reply({ allow: false, note: note.trim() || undefined })

  return (
    <div className="decision">
      <Reasons reasons={reasons} />
      <div className="cluster">
        <input
          className="input"
          aria-label={t('ui.note')}
          placeholder={t('ui.note.hint')}
          value={note}
          onChange={({ target }) => setNote(() => target.value)}
          onKeyDown={onEnter(() => note.trim() && refuse())}
        />
        <Button onClick={singleClick(refuse)}>{t('ui.deny')}</Button>
        <Button look="primary" onClick={singleClick(() => reply({ allow: true }))}>
          {t('ui.allowOnce')}
        </Button>
      </div>
      {rules.length > 0 && (
        <AlwaysAllow
          questionId={questionId}
          offered={rules}
          onAllow={(edited) => reply({ allow: true, rules: edited })}
        />
      )}
    </div>
  )
}
