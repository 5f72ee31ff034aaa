import { useWindowKeys } from '../ui/keys'

export const KEYS_ID = 'review-keys'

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
    // By Shift and not by case, so that Caps Lock cannot turn a hunk into a file.
    const action = actions[event.shiftKey ? key.toUpperCase() : key.toLowerCase()]
    if (!action || (event.repeat && !'jknp'.includes(key))) return
    event.preventDefault()
    focusReview()
    action()
  })
}
