// What a review shows between and beside the lines of a file.
import { MessageSquare, MessageSquarePlus, Trash2 } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { t } from '@shared/i18n'
import type { Choice, ReviewHunk } from '@shared/review'
import { inOrder } from '../state/reviews'
import { IconButton } from '../ui/Button'
import { onEnter } from '../ui/keys'
import { Choices } from './Choices'
import type { Wording } from './files'
import { focusReview } from './keyboard'

/** In pixels: Monaco has to keep the room free before anything is drawn. */
export const heights = { hunk: 32, comment: 60 }

interface HunkProps {
  kind: Wording
  hunk: ReviewHunk
  label: string
  isCurrent: boolean
  onChoose: (choice?: Choice) => void
  onComment?: () => void
}

export const HunkBar = ({ kind, hunk, label, isCurrent, onChoose, onComment }: HunkProps) => (
  <div className="hunk-bar" role="group" aria-label={label} aria-current={isCurrent}>
    <span className="muted">{label}</span>
    {hunk.edited && <span className="review-state">{t('review.state.edited')}</span>}
    {hunk.choice && <span className={`review-state ${hunk.choice}`}>{t(`review.${kind}.state.${hunk.choice}`)}</span>}
    <span className="grow" />
    {onComment && <IconButton icon={MessageSquarePlus} label={t('review.comment.hunk')} onClick={onComment} />}
    <Choices kind={kind} of="hunk" choice={hunk.choice} onChoose={onChoose} />
  </div>
)

interface CommentProps {
  line: number
  text: string
  focused: boolean
  onFocus: () => void
  onChange: (text: string) => Promise<void>
  onDone: () => void
}

/** Saved as it is typed, so there is no draft to lose. */
export function CommentBox({ line, text, focused, onFocus, onChange, onDone }: CommentProps) {
  const field = useRef<HTMLTextAreaElement>(null)
  const [typed, setTyped] = useState<string>()
  useEffect(() => {
    if (focused) field.current?.focus()
  }, [focused])

  /** What was typed stays in sight until the main process has all of it. */
  const settle = () =>
    inOrder(() => Promise.resolve()).then(() => {
      if (document.activeElement === field.current) return
      setTyped(undefined)
      onDone()
    })

  return (
    <div className="comment-box">
      <MessageSquare aria-hidden />
      <textarea
        ref={field}
        className="input"
        aria-label={t('review.comment', { line })}
        placeholder={t('review.comment.hint', { line })}
        value={typed ?? text}
        onFocus={onFocus}
        onBlur={() => void settle()}
        onChange={({ target }) => {
          setTyped(target.value)
          void onChange(target.value)
        }}
        onKeyDown={onEnter(focusReview)}
      />
      <IconButton
        icon={Trash2}
        label={t('review.comment.remove', { line })}
        onClick={() => void onChange('').then(focusReview)}
      />
    </div>
  )
}

export const ConflictBox = ({ line, text }: { line: number; text: string }) => (
  <>
    <p className="muted small">{t(text ? 'review.conflict.text' : 'review.conflict.removal', { line })}</p>
    {text && <pre>{text}</pre>}
  </>
)
