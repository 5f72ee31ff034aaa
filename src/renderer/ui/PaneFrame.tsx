import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from './Button'

interface Props {
  title: string
  detail?: string
  closeLabel: string
  onClose: () => void
  children: ReactNode
}

/** The place beside the conversation, or over it in a narrow window. */
export const PaneFrame = ({ title, detail, closeLabel, onClose, children }: Props) => (
  <section className="pane" aria-label={title}>
    <div className="bar">
      <h2>{title}</h2>
      <span className="grow muted">{detail}</span>
      <IconButton icon={X} label={closeLabel} onClick={onClose} />
    </div>
    {children}
  </section>
)
