import { t } from '@shared/i18n'
import type { FileDiff, PathState } from '@shared/views'
import { formatSize } from '../ui/size'
import { describeForm, hasSameBytes, modeChangeOf } from './files'
import { useStoredImage } from './stored-image'

function describe(state: PathState): string {
  if (state.kind === 'file') return t('review.state.file', { size: formatSize(state.size) })
  return state.kind === 'link' ? t('review.state.link', { target: state.target }) : t(`review.state.${state.kind}`)
}

interface CardProps {
  side: 'before' | 'after'
  path: string
  state: PathState
  mode?: string
}

function StateCard({ side, path, state, mode }: CardProps) {
  const source = useStoredImage(state)
  return (
    <figure className="card state-card">
      <figcaption>
        <h3>{t(`review.side.${side}`)}</h3>
        <p className="muted">{describe(state)}</p>
        {mode && <p className="muted">{t('review.mode', { mode })}</p>}
      </figcaption>
      {source && <img className="checkered" alt={t(`review.${side}`, { path })} src={source} />}
    </figure>
  )
}

/** Both sides of a change that has no lines to compare: an image, a binary file, a folder, a link or a plain move. */
export function WithoutText({ file, sameText }: { file: FileDiff; sameText: boolean }) {
  const { path, movedFrom, before, after } = file
  const modes = modeChangeOf(file)
  const hasBytes = before.kind === 'file' || after.kind === 'file'
  const note = hasSameBytes(file)
    ? t('review.sameBytes')
    : (before.kind !== after.kind && describeForm(file)) ||
      (hasBytes && t(sameText ? 'review.sameText' : 'review.noText'))
  return (
    <div className="centered" role="group" aria-label={path} tabIndex={0}>
      {movedFrom && <p className="file-path">{t('review.moved', { from: movedFrom, path })}</p>}
      <div className="state-cards">
        <StateCard side="before" path={movedFrom ?? path} state={before} mode={modes?.from} />
        <StateCard side="after" path={path} state={after} mode={modes?.to} />
      </div>
      {note && <p className="muted small">{note}</p>}
    </div>
  )
}
