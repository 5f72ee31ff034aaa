import './modal.css'
import { X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import type { ReactNode } from 'react'
import { t } from '@shared/i18n'
import { IconButton } from './Button'
import { focusComposer } from './keys'

interface ModalProps {
  title: string
  className: string
  /** Extra controls, shown beside the title. */
  tools?: ReactNode
  onClose: () => void
  children: ReactNode
}

export const Modal = ({ title, className, tools, onClose, children }: ModalProps) => (
  <Dialog.Root open onOpenChange={onClose}>
    <Dialog.Portal>
      <Dialog.Overlay className="modal-scrim" />
      <Dialog.Content className={`modal ${className}`} aria-describedby={undefined} onCloseAutoFocus={focusComposer}>
        <div className="bar">
          <Dialog.Title className="grow clip">{title}</Dialog.Title>
          {tools}
          <IconButton icon={X} label={t('ui.close')} onClick={onClose} />
        </div>
        {children}
      </Dialog.Content>
    </Dialog.Portal>
  </Dialog.Root>
)

interface PaneFrameProps {
  title: string
  detail?: string
  closeLabel: string
  onClose: () => void
  children: ReactNode
}

/** The place beside the conversation, or over it in a narrow window. */
export const PaneFrame = ({ title, detail, closeLabel, onClose, children }: PaneFrameProps) => (
  <section className="pane" aria-label={title}>
    <div className="bar">
      <h2>{title}</h2>
      <span className="grow muted">{detail}</span>
      <IconButton icon={X} label={closeLabel} onClick={onClose} />
    </div>
    {children}
  </section>
)
