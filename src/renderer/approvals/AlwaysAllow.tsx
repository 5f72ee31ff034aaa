import { Fragment, useId } from 'react'
import { t } from '@shared/i18n'
import type { Rule } from '@shared/trust'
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
  const [rules, setRules] = useUnsaved(`rules:${questionId}`, offered)
  const hasBlank = rules.some(({ text }) => !text.trim())
  const hint = rules.some(({ kind }) => kind === 'command') ? 'ui.rule.hint' : 'ui.rule.hint.read'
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
            aria-invalid={!text.trim()}
            value={text}
            onChange={({ target }) => setRules((current) => current.with(index, { kind, text: target.value }))}
          />
        </Fragment>
      ))}
      <Button disabled={hasBlank} aria-describedby={`${id}hint`} onClick={singleClick(() => onAllow(rules))}>
        {t('ui.alwaysAllow')}
      </Button>
      <p id={`${id}hint`} className={`small ${hasBlank ? 'status-error' : 'muted'}`}>
        {t(hasBlank ? 'ui.rule.blank' : hint)}
      </p>
    </div>
  )
}
