import { t } from '@shared/i18n'
import { useWindowKeys } from '../ui/keys'
import { isUndo, type Wording } from './files'

const KEYS_ID = 'review-keys'

/** The list of keys is where the focus rests: it outlives a change of file, and Tab goes on past the editor. */
export const focusReview = (): void => document.getElementById(KEYS_ID)?.focus()

/** Letters act only while the focus is in the review and on nothing that takes text. */
export function useReviewKeys(actions: Record<string, () => void>): void {
  useWindowKeys((event) => {
    const { target, key } = event
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof Element)) return
    if (key === 'F6') return focusReview()
    if (!document.getElementById(KEYS_ID)?.closest('section')?.contains(target)) return
    if (target.closest('input:not([type=checkbox]), textarea, .monaco-editor')) {
      if (key === 'Escape') focusReview()
      return
    }
    // Shift decides and not the letter's case, so that Caps Lock cannot apply a hunk's key to the whole file.
    const action = actions[event.shiftKey ? key.toUpperCase() : key.toLowerCase()]
    if (!action || (event.repeat && !'jknp'.includes(key))) return
    event.preventDefault()
    focusReview()
    action()
  })
}

export function KeyHints({ kind }: { kind: Wording }) {
  const hints = [
    [['F6'], t('review.key.focus')],
    [['J', 'K'], t('review.key.hunk')],
    [['N', 'P'], t('review.key.file')],
    [['A'], t(`review.${kind}.key.accepted`)],
    [['R'], t(`review.${kind}.key.rejected`)],
    [['⇧'], t('review.key.whole')],
    [['U'], t(isUndo(kind) ? 'preview.key.clear' : 'review.key.undo')],
    ...(isUndo(kind) ? [] : [[['C'], t('review.key.comment')] as const]),
  ] as const
  return (
    <div id={KEYS_ID} className="review-keys muted" role="group" aria-label={t('review.keys')} tabIndex={-1}>
      {hints.map(([keys, text]) => (
        <span key={text}>
          {keys.map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
          {text}
        </span>
      ))}
    </div>
  )
}
