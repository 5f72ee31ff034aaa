import { t } from '@shared/i18n'
import { isUndo, type Wording } from './files'
import { KEYS_ID } from './keyboard'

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
