import { FileText } from 'lucide-react'
import type { Attachment } from '@shared/conversation'
import { sourceOf } from '../ui/image'
import { hasMatch, useFold } from './Fold'

function Attached({ entryId, index, attachment }: { entryId: number; index: number; attachment: Attachment }) {
  const [open, toggle] = useFold(
    `attachment:${entryId}:${index}`,
    (target) => target.entryId === entryId && attachment.kind === 'text' && hasMatch(attachment.text, target),
  )
  const button = { 'aria-expanded': open, title: attachment.name, onClick: toggle }
  if (attachment.kind === 'image') {
    return (
      <button className="sent-image" {...button}>
        <img alt={attachment.name} src={sourceOf(attachment)} />
      </button>
    )
  }
  return (
    <>
      <button className="sent-text" {...button}>
        <FileText aria-hidden />
        <span className="clip">{attachment.name}</span>
      </button>
      {open && (
        <pre className="output" tabIndex={0}>
          {attachment.text}
        </pre>
      )}
    </>
  )
}

export function Attachments({ entryId, attachments = [] }: { entryId: number; attachments?: Attachment[] }) {
  if (attachments.length === 0) return null
  return (
    <div className="sent-attachments">
      {attachments.map((attachment, index) => (
        <Attached key={index} entryId={entryId} index={index} attachment={attachment} />
      ))}
    </div>
  )
}
