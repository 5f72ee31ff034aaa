import { Fragment, useId } from 'react'
import { t } from '@shared/i18n'
import { isOddRule, type Rule } from '@shared/trust'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'

interface Props {
  questionId: string
  offered: Rule[]
  onAllow: (rules: Rule[]) => void
}

/** Not a form: Enter in a rule saves nothing. */
export function AlwaysAllow({ questionId, offered, onAllow }: Props) {
  const id = useId()
  const [rules, setRules] = useUnsaved(`${questionId}:rules`, offered)
  // Of several rules, a blank one is simply not saved.
  const kept = rules.filter(({ text }) => text.trim())
  const odd = kept.find(({ kind, text }) => kind === 'command' && isOddRule(text))
  const problem = odd ? t('settings.oddRule', { rule: odd.text }) : kept.length === 0 && t('ui.rule.blank')
  const mainKind = (rules.find(({ kind }) => kind === 'command') ?? rules[0])?.kind ?? 'read'
  return (
    <div className="always">
      {rules.map(({ kind, text }, index) => (
        <Fragment key={index}>
          <label className="muted small" htmlFor={id + index}>
            {t(`ui.rule.${kind}`)}
          </label>
          <input
            id={id + index}
            className="input code"
            aria-invalid={kept.length === 0 || text === odd?.text}
            readOnly={kind === 'tool'}
            value={text}
            onChange={({ target }) => setRules((current) => current.with(index, { kind, text: target.value }))}
          />
        </Fragment>
      ))}
      <Button disabled={Boolean(problem)} aria-describedby={`${id}hint`} onClick={singleClick(() => onAllow(kept))}>
        {t('ui.alwaysAllow')}
      </Button>
      <p id={`${id}hint`} className={`small ${problem ? 'status-error' : 'muted'}`}>
        {problem || t(`ui.rule.hint.${mainKind}`)}
      </p>
    </div>
  )
}
