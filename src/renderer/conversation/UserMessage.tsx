import { Pencil, RotateCw } from 'lucide-react'
import { use, useRef, useState, type KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import type { Message } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Input } from '@shared/ipc'
import { focusComposer } from '../composer/focus'
import { request } from '../state/app'
import { chosenMode } from '../state/mode'
import { useUnsaved } from '../state/unsaved'
import { Button, IconButton, singleClick } from '../ui/Button'
import { isComposing } from '../ui/keys'
import { Attachments } from './Attachments'
import { ForkButton } from './Branching'
import { ListContext } from './context'
import { RewindButton } from './Rewind'

export function UserMessage({ entryId, message }: { entryId: number; message: Message }) {
  const { projectId, conversationId, idle } = use(ListContext)
  const [edited, setEdited] = useUnsaved<string | undefined>(`edit:${entryId}`, undefined)
  const [sending, setSending] = useState(false)
  const field = useRef<HTMLTextAreaElement>(null)
  const editButton = useRef<HTMLButtonElement>(null)
  const canSend = (text: string) => !sending && Boolean(text.trim() || message.attachments?.length)

  async function send(text: string) {
    if (!canSend(text)) return
    setSending(true)
    // Its attachments came in through this channel, so their types are among those that it takes.
    const again = { ...message, text } as Input<'turn.start'>['message']
    const input = { projectId, conversationId, message: again, replaces: entryId, mode: chosenMode(conversationId) }
    const outcome = await request('turn.start', input)
    setSending(false)
    if (!outcome.ok) return
    setEdited(() => undefined)
    focusComposer()
  }
  // The focus moves here and not on mounting, which also happens when the row scrolls back into view.
  function edit() {
    flushSync(() => setEdited(() => message.text))
    field.current?.focus()
    field.current?.setSelectionRange(message.text.length, message.text.length)
  }
  function cancel() {
    flushSync(() => setEdited(() => undefined))
    editButton.current?.focus()
  }
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (isComposing(event)) return
    if (event.key === 'Escape') cancel()
    else if (event.key === 'Enter' && !event.shiftKey) void send(event.currentTarget.value)
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  const attachments = <Attachments entryId={entryId} attachments={message.attachments} />
  if (idle && edited !== undefined) {
    return (
      <div className="user-message editing">
        <textarea
          ref={field}
          aria-label={t('conversation.edit.text')}
          value={edited}
          onChange={({ target: { value } }) => setEdited(() => value)}
          onKeyDown={onKeyDown}
        />
        {attachments}
        <div className="cluster">
          <span className="grow muted small">{t('conversation.edit.hint')}</span>
          <Button onClick={cancel}>{t('conversation.edit.cancel')}</Button>
          <Button look="primary" disabled={!canSend(edited)} onClick={singleClick(() => void send(edited))}>
            {t('conversation.edit.send')}
          </Button>
        </div>
      </div>
    )
  }
  return (
    <div className="user-message">
      {message.text && <p>{message.text}</p>}
      {attachments}
      {idle && (
        <div className="row-actions">
          <IconButton ref={editButton} icon={Pencil} label={t('conversation.edit')} onClick={edit} />
          <IconButton
            icon={RotateCw}
            label={t('conversation.retry')}
            onClick={singleClick(() => void send(message.text))}
          />
          <RewindButton entryId={entryId} />
          <ForkButton entryId={entryId} />
        </div>
      )}
    </div>
  )
}
