import { Keyboard } from 'lucide-react'
import { Popover } from 'radix-ui'
import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { spell } from '../shell/keys'
import { IconButton } from '../ui/Button'
import { PopoverPanel } from '../ui/PopoverPanel'
import { wordingOf } from './files'

type Hint = [keys: string[], text: string]

function hintsFor(review?: Review): Hint[] {
  const moving: Hint[] = [
    [['N', 'P'], t('review.key.file')],
    [['F'], t('review.key.filter')],
    [['O'], t('review.key.fold')],
    [['X'], t('review.key.unchanged')],
    [['E'], t('review.key.edit')],
  ]
  if (!review) return moving
  const kind = wordingOf(review)
  const commenting: Hint[] = review.undo
    ? []
    : [
        [['C'], t('review.comment.hunk')],
        [[spell('Mod+Shift+Enter')], t('review.request')],
      ]
  return [
    [['F6'], t('review.key.focus')],
    [['J', 'K'], t('review.key.hunk')],
    ...moving,
    [['A'], t(`review.${kind}.hunk.accepted`)],
    [['R'], t(`review.${kind}.hunk.rejected`)],
    [['U'], t('review.key.undo')],
    [['Shift'], t('review.key.whole')],
    ...commenting,
    [[spell('Mod+Enter')], t('review.key.finish')],
  ]
}

export const KeyHints = ({ review }: { review?: Review }) => (
  <Popover.Root>
    <Popover.Trigger asChild>
      <IconButton icon={Keyboard} label={t('review.keys')} />
    </Popover.Trigger>
    <PopoverPanel className="review-keys" aria-label={t('review.keys')} align="end">
      <dl>
        {hintsFor(review).map(([keys, text]) => (
          <div key={text}>
            <dt className="grow">{text}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </PopoverPanel>
  </Popover.Root>
)
