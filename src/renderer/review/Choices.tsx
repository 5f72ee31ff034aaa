import { Check, X } from 'lucide-react'
import { t } from '@shared/i18n'
import type { Choice } from '@shared/review'
import { Button, singleClick } from '../ui/Button'
import type { Wording } from './files'

interface Props {
  kind: Wording
  of: 'hunk' | 'file'
  choice?: Choice | 'mixed'
  onChoose: (choice?: Choice) => void
}

/** Pressing the chosen one again takes the choice back. */
export const Choices = ({ kind, of, choice, onChoose }: Props) =>
  (['accepted', 'rejected'] as const).map((option) => (
    <Button
      key={option}
      className={`choice ${option}`}
      aria-pressed={choice === option}
      onClick={singleClick(() => onChoose(choice === option ? undefined : option))}
    >
      {option === 'accepted' ? <Check aria-hidden /> : <X aria-hidden />}
      {t(`review.${kind}.${of}.${option}`)}
    </Button>
  ))
