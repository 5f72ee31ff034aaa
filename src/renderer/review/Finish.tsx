import { MessageSquareReply } from 'lucide-react'
import { useRef, useState } from 'react'
import { t } from '@shared/i18n'
import type { Choice, Review } from '@shared/review'
import { actOn, declineReview, finishReview, sendRemarks } from '../state/reviews'
import { forgetUnsaved, useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { focusComposer } from '../ui/focus'
import { hasRemarks } from './files'

/** `busy` stays set once the review has closed, so that its buttons cannot be pressed again while it goes. */
export function useFinishing(reviewId: string) {
  const [busy, setBusy] = useState(false)
  async function close(closing: Promise<boolean>): Promise<void> {
    setBusy(true)
    if (!(await closing)) return setBusy(false)
    forgetUnsaved(reviewId)
    focusComposer()
  }
  return {
    busy,
    finish: (rest: Choice, acceptEdits = false) => void close(finishReview(reviewId, rest, acceptEdits)),
    decline: () => void close(declineReview(reviewId)),
  }
}

const useAcceptsEdits = (reviewId: string) => useUnsaved(`${reviewId}:acceptEdits`, false)

export function AutoAccept({ reviewId }: { reviewId: string }) {
  const [isOn, setOn] = useAcceptsEdits(reviewId)
  return (
    <label className="auto-accept muted" title={t('review.auto')}>
      <input
        type="checkbox"
        aria-label={t('review.auto')}
        checked={isOn}
        onChange={({ target }) => setOn(() => target.checked)}
      />
      <span className="clip">{t('review.auto.short')}</span>
    </label>
  )
}

interface Props {
  review: Review
  /** Nothing can be finished now. */
  isPaused?: boolean
  /** A file needs a choice of its own before the rest can be accepted. */
  hasUndecidedHold?: boolean
}

const hasMarks = ({ files, tally }: Review): boolean =>
  tally.chosen > 0 || files.some(({ choice }) => choice === 'rejected')

/** Each button does what it says: one writes nothing, one only what was chosen, and one all that was not refused. */
function FinishButtons({ review, isPaused, hasUndecidedHold, isRequestMain }: Props & { isRequestMain: boolean }) {
  const { id, kind, files, tally, offersAuto } = review
  const { busy, finish, decline } = useFinishing(id)
  const [acceptsEdits] = useAcceptsEdits(id)
  const { total, chosen, refused, undecided } = tally
  const counts = { number: chosen + undecided, total }

  const button = (label: string, hint: string, action: () => void, { isPrimary = false, isHeld = false } = {}) => (
    <Button
      look={isPrimary ? 'primary' : undefined}
      title={hint}
      disabled={busy || isPaused || isHeld}
      onClick={singleClick(action)}
    >
      <span className="clip">{label}</span>
    </Button>
  )

  if (kind === 'proposed') {
    return (
      <>
        {button(t('review.rejectAll'), t('review.rejectAll.hint'), decline)}
        {chosen > 0 &&
          undecided > 0 &&
          button(t('review.applyAccepted'), t('review.applyAccepted.hint'), () => finish('rejected'))}
        {button(
          refused > 0 ? t('review.applySome', counts) : t('review.acceptAll'),
          t(review.draft ? 'draft.review.unwritten' : 'review.acceptAll.hint'),
          () => finish('accepted', acceptsEdits && offersAuto),
          { isPrimary: true, isHeld: hasUndecidedHold },
        )}
      </>
    )
  }
  const isHeld = files.some((file) => file.doubtful && file.undecided)
  const hasMarked = hasMarks(review)
  return (
    <>
      {button(
        refused > 0 ? t('review.revertSome', counts) : t('review.revertAll'),
        t(isHeld ? 'doubt.first' : 'review.revertAll.hint'),
        () => finish('rejected'),
        { isHeld },
      )}
      {button(t('review.keepAll'), t('review.keepAll.hint'), decline, { isPrimary: !hasMarked && !isRequestMain })}
      {hasMarked &&
        button(t('review.revertMarked'), t('review.revertMarked.hint'), () => finish('accepted'), { isPrimary: true })}
    </>
  )
}

/** The foot of a review. It never takes the focus, so a key meant for the composer cannot decide. */
export function Finish(props: Props) {
  const { review, isPaused } = props
  const { id } = review
  const field = useRef<HTMLInputElement>(null)
  const [note, setNote] = useState(review.note)
  const hasSomethingToSay = hasRemarks({ ...review, note })
  // Keeping everything would leave the remarks unanswered until the next message.
  const isRequestMain = review.kind === 'applied' && hasSomethingToSay && !hasMarks(review)

  async function requestChanges(): Promise<void> {
    if (!hasSomethingToSay) return field.current?.focus()
    if (!(await sendRemarks(review))) return
    setNote('')
    focusComposer()
  }

  return (
    <div className="review-foot">
      <input
        ref={field}
        name="note"
        className="input"
        aria-label={t('review.note')}
        placeholder={t('review.note.hint')}
        value={note}
        onChange={({ target }) => {
          setNote(target.value)
          void actOn(id, { type: 'note', text: target.value })
        }}
      />
      <Button
        name="request"
        look={isRequestMain ? 'primary' : hasSomethingToSay ? undefined : 'quiet'}
        className="request-changes"
        aria-label={t('review.request')}
        title={t(hasSomethingToSay ? 'review.request.hint' : 'review.request.empty')}
        disabled={isPaused}
        onClick={({ detail }) => detail < 2 && void requestChanges()}
      >
        <MessageSquareReply aria-hidden />
        <span className="clip">{t('review.request')}</span>
      </Button>
      <FinishButtons {...props} isRequestMain={isRequestMain} />
    </div>
  )
}
