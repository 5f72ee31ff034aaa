import './undo.css'
import { phrase, t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { actOn } from '../state/reviews'
import { Button } from '../ui/Button'
import { Callout } from '../ui/Callout'

/** Says why the files at the head of the list need a choice, and makes it for all of them. It never scrolls away. */
export function Doubtful({ review: { id, files, undo } }: { review: Review }) {
  const doubtful = files.filter((file) => file.doubtful)
  if (doubtful.length === 0) return null
  const causes = [...new Set(undo?.commands.flatMap(({ doubt }) => doubt ?? []))]
  const cause = (causes.length === 1 && causes[0]) || 'any'
  // The choice that writes nothing comes first.
  const choices = undo ? (['rejected', 'accepted'] as const) : (['accepted', 'rejected'] as const)
  return (
    <div className="doubt" role="group" aria-label={t('doubt.title')}>
      <Callout level="warning" text={phrase(`doubt.${cause}`, { count: doubtful.length })}>
        <div className="cluster">
          {choices.map((choice) => (
            <Button
              key={choice}
              className={`choice ${choice}`}
              aria-pressed={doubtful.every((file) => file.choice === choice)}
              onClick={() => void actOn(id, { type: 'chooseDoubtful', choice })}
            >
              {t(`doubt.${undo?.direction ?? 'applied'}.${choice}`)}
            </Button>
          ))}
        </div>
      </Callout>
    </div>
  )
}
