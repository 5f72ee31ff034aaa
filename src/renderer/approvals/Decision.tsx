import './approvals.css'

import { say, t, type Phrase } from '@shared/i18n'
import type { Answer } from '@shared/questions'
import type { Rule } from '@shared/trust'
import { focusComposer } from '../conversation/focus'
import { act } from '../state/app'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { AlwaysAllow } from './AlwaysAllow'

interface Props {
  questionId: string
  reasons: Phrase[]
  rules?: Rule[]
  yes: string
  no: string
}

/** The foot of a question. It never takes the focus, so a key meant for the composer cannot answer. */
export function Decision({ questionId, reasons, rules = [], yes, no }: Props) {
  const [note, setNote] = useUnsaved(`note:${questionId}`, '')

  function reply(answer: Answer) {
    act('question.answer', { questionId, answer })
    focusComposer()
  }
  const refuse = () => reply({ allow: false, note: note.trim() || undefined })

  return (
    <div className="decision">
      {reasons.length > 0 && <p className="muted small">{[...new Set(reasons.map(say))].join(' ')}</p>}
      <div className="cluster">
        <input
          className="input"
          aria-label={t('ui.note')}
          placeholder={t('ui.note.hint')}
          value={note}
          onChange={({ target }) => setNote(() => target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.nativeEvent.isComposing || !note.trim()) return
            event.preventDefault()
            refuse()
          }}
        />
        <Button onClick={singleClick(refuse)}>{no}</Button>
        <Button look="primary" onClick={singleClick(() => reply({ allow: true }))}>
          {yes}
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
