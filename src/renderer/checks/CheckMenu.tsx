// Chooses the conversation's checks, in the composer's footer.
import './checks.css'
import { ChevronDown, Play, ShieldCheck } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState } from 'react'
import { CHECK_LIMITS } from '@shared/checks'
import { say, t } from '@shared/i18n'
import { useApp } from '../state/app'
import { chooseChecks, runChecks, useRememberedChecks } from '../state/checks'
import type { ListedConversation } from '../state/drafts'
import { useAnswer } from '../state/requests'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { escapeInvisible } from '../ui/format'
import { PopoverPanel } from '../ui/PopoverPanel'
import { Spinner } from '../ui/Spinner'

interface Props {
  projectId: number
  conversation?: ListedConversation
}

interface OptionProps {
  command: string
  hint?: string
  checked: boolean
  disabled: boolean
  onToggle?: () => void
}

const Option = ({ command, hint, checked, disabled, onToggle }: OptionProps) => (
  <label className="item check-option">
    <input type="checkbox" checked={checked} disabled={disabled} onChange={onToggle} />
    <span className="grow">
      <code>{escapeInvisible(command)}</code>{' '}
      {hint && (
        <span className="footer-hint clip muted small" title={hint}>
          {hint}
        </span>
      )}
    </span>
  </label>
)

function CheckList({ projectId, conversation, fixed, initial }: Props & { fixed: string[]; initial: string[] }) {
  const answer = useAnswer('checks.suggest', { projectId })
  // The list keeps the choice itself, so that a second click never builds on a state that is still on its way.
  const [chosen, setChosen] = useState(initial)
  // An unticked command stays listed until the menu closes, so that a slip of the hand loses no typing.
  const [own, setOwn] = useState(initial)
  const [typed, setTyped] = useState('')
  const suggested = new Map(answer?.ok ? answer.value.map(({ command, runs }) => [command, say(runs)]) : [])
  const offered = [...new Set([...suggested.keys(), ...own])].filter((command) => !fixed.includes(command))
  const isFull = chosen.length >= CHECK_LIMITS.commands
  const isRunning = conversation !== undefined && conversation.activity !== 'done'

  function choose(checks: string[]): void {
    setChosen(checks)
    chooseChecks(projectId, conversation?.id, checks)
  }

  function add(): void {
    const command = typed.trim()
    if (command === '' || isFull) return
    setOwn([...own, command])
    if (![...fixed, ...chosen].includes(command)) choose([...chosen, command])
    setTyped('')
  }

  return (
    <>
      <p className="footer-heading muted small">{t('checkMenu.hint')}</p>
      <div className="check-options">
        {[...new Set(fixed)].map((command) => (
          <Option key={command} command={command} hint={t('checkMenu.fixed')} checked disabled />
        ))}
        {answer &&
          offered.map((command) => {
            const isChosen = chosen.includes(command)
            return (
              <Option
                key={command}
                command={command}
                hint={suggested.get(command)?.replaceAll('\n', ' ⏎ ')}
                checked={isChosen}
                disabled={isFull && !isChosen}
                onToggle={() => choose(isChosen ? chosen.filter((other) => other !== command) : [...chosen, command])}
              />
            )
          })}
      </div>
      {!answer && <Spinner label={t('ui.loading')} />}
      {answer && !answer.ok && <Failure error={answer.error} />}
      {answer?.ok && offered.length + fixed.length === 0 && (
        <p className="footer-heading small">{t('checkMenu.empty')}</p>
      )}
      <form
        className="cluster"
        onSubmit={(event) => {
          event.preventDefault()
          add()
        }}
      >
        <input
          className="input code"
          aria-label={t('checkMenu.typed')}
          placeholder={t('checkMenu.typed')}
          spellCheck={false}
          maxLength={CHECK_LIMITS.commandLength}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" disabled={isFull || typed.trim() === ''}>
          {t('checkMenu.add')}
        </Button>
      </form>
      <div className="cluster check-foot">
        <p className="grow muted small" role="status">
          {isFull
            ? t('checkMenu.full', { number: CHECK_LIMITS.commands })
            : t(isRunning ? 'checkMenu.running' : 'draft.place.remembered')}
        </p>
        {conversation && (
          <Popover.Close asChild>
            <Button
              disabled={isRunning || fixed.length + chosen.length === 0}
              onClick={() => runChecks(conversation.id)}
            >
              <Play aria-hidden />
              {t('checkMenu.run')}
            </Button>
          </Popover.Close>
        )}
      </div>
    </>
  )
}

export function CheckMenu({ projectId, conversation }: Props) {
  const fixed = useApp(({ overview }) => overview?.settings.values.checks) ?? []
  const remembered = useRememberedChecks((choices) => choices[projectId])
  const chosen = conversation?.checks ?? remembered ?? []
  const all = [...new Set([...fixed, ...chosen])]
  const label =
    all.length > 0 ? t('checkMenu.label', { number: all.length, commands: all.join(', ') }) : t('checkMenu.label.none')
  return (
    <Popover.Root key={conversation?.id ?? projectId}>
      <Popover.Trigger className="button quiet small footer-choice" aria-label={label} title={label}>
        <ShieldCheck aria-hidden />
        <span className="footer-extra">{t('checkMenu.title')}</span>{' '}
        {all.length > 0 && <span className="check-count">{all.length}</span>}
        <ChevronDown aria-hidden className="footer-chevron" />
      </Popover.Trigger>
      <PopoverPanel className="check-menu" aria-label={t('checkMenu.title')} side="top" align="start">
        <CheckList projectId={projectId} conversation={conversation} fixed={fixed} initial={chosen} />
      </PopoverPanel>
    </Popover.Root>
  )
}
