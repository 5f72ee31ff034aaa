import { t } from '@shared/i18n'
import type { PathState } from '@shared/views'
import { formatSize } from '../ui/size'
import { withStrayBytes } from '../ui/text'
import { describeForm, hasSameBytes, modeChangeOf, ownerChangeOf, type ListedFile } from './files'
import { useStoredImage } from './stored-image'

function describe(state: PathState): string {
  if (state.kind === 'file') return t('review.state.file', { size: formatSize(state.size) })
  if (state.kind === 'opaque') return t(`review.state.opaque.${state.isFolder ? 'folder' : 'file'}`)
  return state.kind === 'link'
    ? t('review.state.link', { target: withStrayBytes(state.target) })
    : t(`review.state.${state.kind}`)
}

interface CardProps {
  side: 'before' | 'after'
  path: string
  state: PathState
  mode?: string
  owner?: string
}

function StateCard({ side, path, state, mode, owner }: CardProps) {
  const source = useStoredImage(state)
  return (
    <figure className="card state-card">
      <figcaption>
        <h3>{t(`review.side.${side}`)}</h3>
        <p className="muted">{describe(state)}</p>
        {mode && <p className="muted">{t('review.mode', { mode })}</p>}
        {owner && <p className="muted">{t('review.owner', { owner })}</p>}
      </figcaption>
      {source && <img className="checkered" alt={t(`review.${side}`, { path })} src={source} />}
    </figure>
  )
}

/** Both sides of a change that has no lines to compare: an image, a binary file, a folder, a link or a plain move. */
export function WithoutText({ file, sameText }: { file: ListedFile; sameText: boolean }) {
  const { path, movedFrom, before, after } = file
  const modes = modeChangeOf(file)
  const owners = ownerChangeOf(file)
  const hasBytes = before.kind === 'file' || after.kind === 'file'
  const note = hasSameBytes(file)
    ? t('review.sameBytes')
    : (before.kind !== after.kind && describeForm(file)) ||
      (hasBytes && t(sameText ? 'review.sameText' : 'review.noText'))
  return (
    <div className="centered" role="group" aria-label={path} tabIndex={0}>
      {movedFrom && <p className="file-path">{withStrayBytes(t('review.moved', { from: movedFrom, path }))}</p>}
      <div className="state-cards">
        <StateCard side="before" path={movedFrom ?? path} state={before} mode={modes?.from} owner={owners?.from} />
        <StateCard side="after" path={path} state={after} mode={modes?.to} owner={owners?.to} />
      </div>
      {file.gitData && <p className="muted small">{t('review.gitData.whole')}</p>}
      {note && <p className="muted small">{note}</p>}
    </div>
  )
}
