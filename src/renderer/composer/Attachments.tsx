import { FileText, X } from 'lucide-react'
import { useId, useState } from 'react'
import type { Attachment } from '@shared/conversation'
import { t } from '@shared/i18n'
import { changeDraft, draftOf } from '../state/drafts'
import { Button, IconButton } from '../ui/Button'
import { sourceOf } from '../ui/image'
import { Modal } from '../ui/Modal'
import { baseName } from '../ui/text'
import { countLines } from './attach'
import { focusComposer } from './focus'

/** The draft's chips. Their buttons go by number, so that a file's name cannot pass for another control's. */
export function Attachments({ draftKey, attachments }: { draftKey: string; attachments: Attachment[] }) {
  const id = useId()
  // Not by index: a message that comes back puts its attachments first.
  const [opened, setOpened] = useState<Attachment>()

  function edit(text: string) {
    if (opened?.kind !== 'text') return
    const edited = { ...opened, text }
    changeDraft(draftKey, { attachments: attachments.map((other) => (other === opened ? edited : other)) })
    setOpened(edited)
  }

  function remove(attachment: Attachment) {
    changeDraft(draftKey, { attachments: attachments.filter((other) => other !== attachment) })
    setOpened(undefined)
    focusComposer()
  }

  function inline(attachment: Attachment & { kind: 'text' }) {
    changeDraft(draftKey, { text: [draftOf(draftKey).text, attachment.text].filter(Boolean).join('\n') })
    remove(attachment)
  }

  return (
    <>
      <ul className="composer-chips plain-list" aria-label={t('composer.attachments')}>
        {attachments.map((attachment, index) => (
          <li key={index} className="composer-chip small">
            <div id={id + index} className="composer-chip-face">
              {attachment.kind === 'image' ? <img src={sourceOf(attachment)} alt="" /> : <FileText aria-hidden />}
              <span className="clip">{baseName(attachment.name)}</span>
              {attachment.kind === 'text' && (
                <span className="muted">{t('composer.lines', { count: countLines(attachment.text) })}</span>
              )}
            </div>
            <button
              type="button"
              className="composer-chip-open"
              aria-label={t('composer.attachment.open', { number: index + 1 })}
              aria-describedby={id + index}
              title={attachment.name}
              onClick={() => setOpened(attachment)}
            />
            <IconButton
              icon={X}
              label={t('composer.attachment.remove', { number: index + 1 })}
              aria-describedby={id + index}
              onClick={() => remove(attachment)}
            />
          </li>
        ))}
      </ul>
      {opened && (
        <Modal title={opened.name} className="composer-preview" onClose={() => setOpened(undefined)}>
          {opened.kind === 'image' ? (
            <img src={sourceOf(opened)} alt={opened.name} />
          ) : (
            <>
              <textarea
                autoFocus
                aria-label={t('composer.attachment.text')}
                value={opened.text}
                onChange={({ target }) => edit(target.value)}
              />
              <div className="cluster">
                <Button onClick={() => inline(opened)}>{t('composer.attachment.inline')}</Button>
                <Button look="primary" onClick={() => setOpened(undefined)}>
                  {t('composer.attachment.done')}
                </Button>
              </div>
            </>
          )}
        </Modal>
      )}
    </>
  )
}
