import { lazy, Suspense, useEffect, useMemo, useState } from 'react'
import { t } from '@shared/i18n'
import type { Outcome } from '@shared/ipc'
import type { FileDiff, PathState } from '@shared/views'
import { Callout } from '../ui/Callout'
import { formatSize } from '../ui/size'
import { Loading } from '../ui/Spinner'
import { describeForm, hasSameBytes, modeChangeOf } from './files'
import { useStoredImage } from './stored-image'

const DiffEditor = lazy(() => import('./DiffEditor'))

type Side = Outcome<string | undefined>

function textOf(state: PathState): Promise<Side> {
  if (state.kind === 'file')
    return window.outrigger.request('stored.text', { hash: state.hash, encoding: state.encoding })
  return Promise.resolve({ ok: true, value: state.kind === 'absent' ? '' : undefined })
}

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

function StoredChange({ file }: { file: FileDiff }) {
  const [{ before, after }] = useState(file)
  const [texts, setTexts] = useState<[Side, Side]>()
  useEffect(() => void Promise.all([textOf(before), textOf(after)]).then(setTexts), [before, after])
  const sides = useMemo(() => {
    const [original, modified] = texts?.map((text) => (text.ok ? text.value : undefined)) ?? []
    return original === undefined || modified === undefined ? undefined : { original, modified }
  }, [texts])

  if (!texts) return <Loading />
  const failure = texts.find((text) => !text.ok)
  if (failure) return <Callout level="error" text={failure.error} />
  if (!sides || sides.original === sides.modified) return <WithoutText file={file} sameText={sides !== undefined} />
  return (
    <Suspense fallback={<Loading />}>
      <DiffEditor path={file.path} sides={sides} />
    </Suspense>
  )
}

/** A change as it is stored, to look at only. */
export const FileChange = ({ file }: { file: FileDiff }) => (
  <StoredChange key={JSON.stringify([file.before, file.after])} file={file} />
)
