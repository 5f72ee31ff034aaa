import { useEffect, useId, useRef, useState, type ClipboardEvent, type KeyboardEvent } from 'react'
import { t } from '@shared/i18n'
import { changeDraft } from '../state/drafts'
import { isComposing } from '../ui/keys'
import { composerId } from './focus'
import { SuggestionMenu } from './SuggestionMenu'
import { suggest, triggerAt, type Suggestion, type Suggestions } from './suggestions'

interface Props {
  projectId: number
  draftKey: string
  text: string
  placeholder: string
  onSend: () => void
  onPaste: (event: ClipboardEvent) => void
}

/** The text, and the menu that `@` and `/` open. */
export function MessageBox({ projectId, draftKey, text, placeholder, onSend, onPaste }: Props) {
  const menuId = useId()
  const box = useRef<HTMLTextAreaElement>(null)
  // Only typing opens the menu: not a draft that comes back, or a caret that passes by.
  const [typed, setTyped] = useState<{ text: string; caret: number }>()
  const [answer, setAnswer] = useState<Suggestions & { kind: string; query: string; active: number }>()
  const trigger = typed?.text === text ? triggerAt(text, typed.caret) : undefined
  const { kind, query } = trigger ?? {}
  const found = answer?.kind === kind ? answer : undefined
  const hasOptions = found !== undefined && found.items.length > 0

  useEffect(() => {
    if (kind === undefined || query === undefined) return
    let wanted = true
    void suggest(projectId, kind, query).then((next) => wanted && setAnswer({ ...next, kind, query, active: 0 }))
    return () => void (wanted = false)
  }, [projectId, kind, query])

  function close() {
    setTyped(undefined)
    setAnswer(undefined)
  }

  function choose({ insert, runs }: Suggestion, mayRun = true) {
    if (!trigger || !box.current) return
    const isAlone = trigger.kind === 'commands' && text.slice(trigger.end).trim() === ''
    box.current.setSelectionRange(trigger.start, trigger.end + (text[trigger.end] === ' ' ? 1 : 0))
    // The only way to edit that keeps the box's undo history.
    document.execCommand('insertText', false, `${insert} `)
    close()
    if (mayRun && isAlone && (runs || text === insert)) onSend()
  }

  async function confirm(isEnter: boolean) {
    if (!trigger) return
    // A quick typist is ahead of the menu.
    const item =
      found?.query === trigger.query
        ? found.items[found.active]
        : (await suggest(projectId, trigger.kind, trigger.query)).items[0]
    if (box.current?.value !== text || document.activeElement !== box.current) return
    if (item) return choose(item, isEnter)
    close()
    if (isEnter) onSend()
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || event.shiftKey) return
    const { key } = event
    if (trigger && key === 'Escape') {
      event.stopPropagation()
      close()
    } else if (hasOptions && (key === 'ArrowDown' || key === 'ArrowUp')) {
      const { length } = found.items
      setAnswer({ ...found, active: (found.active + (key === 'ArrowDown' ? 1 : length - 1)) % length })
    } else if (trigger && (key === 'Enter' || (key === 'Tab' && (hasOptions || found?.query !== query)))) {
      void confirm(key === 'Enter')
    } else if (key === 'Enter') onSend()
    else return
    event.preventDefault()
  }

  return (
    <>
      {kind && <SuggestionMenu id={menuId} kind={kind} found={found} active={found?.active ?? 0} onChoose={choose} />}
      <textarea
        id={composerId}
        ref={box}
        autoFocus
        aria-label={t('ui.message')}
        aria-autocomplete="list"
        aria-controls={hasOptions ? menuId : undefined}
        aria-activedescendant={hasOptions ? `${menuId}-${found.active}` : undefined}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          changeDraft(draftKey, { text: target.value })
          if (triggerAt(target.value, target.selectionEnd)) setTyped({ text: target.value, caret: target.selectionEnd })
          else close()
        }}
        onSelect={({ currentTarget }) => {
          if (typed?.text === currentTarget.value && typed.caret !== currentTarget.selectionEnd) close()
        }}
        onBlur={close}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
    </>
  )
}
