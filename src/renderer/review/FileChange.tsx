import { Columns2, Rows2 } from 'lucide-react'
import { lazy, Suspense, useEffect, useMemo, useState, type ReactNode } from 'react'
import { t } from '@shared/i18n'
import type { Outcome } from '@shared/ipc'
import type { FileDiff, PathState } from '@shared/views'
import { useDiffLayout } from '../state/reviews'
import { IconButton } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { baseName, dataUrlOf, escapeStrayBytes, formatSize } from '../ui/format'
import { Loading } from '../ui/Spinner'
import { describeForm, hasSameBytes, kindOf, modeChangeOf, ownerChangeOf, type ListedFile } from './files'

export function FileBar({ file, children }: { file: FileDiff; children?: ReactNode }) {
  const inline = useDiffLayout((state) => state.inline)
  return (
    <div className="file-bar">
      <h3 className="grow clip" title={escapeStrayBytes(file.path)}>
        {escapeStrayBytes(baseName(file.path))}
      </h3>
      {kindOf(file) === 'changed' && file.added + file.removed > 0 && (
        <IconButton
          icon={inline ? Columns2 : Rows2}
          label={t(inline ? 'review.sideBySide' : 'review.inline')}
          onClick={() => useDiffLayout.setState({ inline: !inline })}
        />
      )}
      {children}
    </div>
  )
}

/** The `src` of one side of a change. Undefined while it loads, and unless it is an image. */
export function useStoredImage(state: PathState): string | undefined {
  const [loaded, setLoaded] = useState<{ hash: string; source: string }>()
  const hash = state.kind === 'file' ? state.hash : undefined
  useEffect(() => {
    if (!hash) return
    void window.outrigger.request('stored.image', { hash }).then((got) => {
      if (got.ok && got.value) setLoaded({ hash, source: dataUrlOf(got.value) })
    })
  }, [hash])
  return loaded?.hash === hash ? loaded?.source : undefined
}

function describe(state: PathState): string {
  if (state.kind === 'file') return t('review.state.file', { size: formatSize(state.size) })
  if (state.kind === 'opaque') return t(`review.state.opaque.${state.isFolder ? 'folder' : 'file'}`)
  return state.kind === 'link'
    ? t('review.state.link', { target: escapeStrayBytes(state.target) })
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
      {movedFrom && <p className="file-path">{escapeStrayBytes(t('review.moved', { from: movedFrom, path }))}</p>}
      <div className="state-cards">
        <StateCard side="before" path={movedFrom ?? path} state={before} mode={modes?.from} owner={owners?.from} />
        <StateCard side="after" path={path} state={after} mode={modes?.to} owner={owners?.to} />
      </div>
      {file.gitData && <p className="muted small">{t('review.gitData.whole')}</p>}
      {note && <p className="muted small">{note}</p>}
    </div>
  )
}

const DiffEditor = lazy(() => import('./DiffEditor'))

type Side = Outcome<string | undefined>

function textOf(state: PathState): Promise<Side> {
  if (state.kind === 'file')
    return window.outrigger.request('stored.text', { hash: state.hash, encoding: state.encoding })
  return Promise.resolve({ ok: true, value: state.kind === 'absent' ? '' : undefined })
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
  if (failure) return <Failure error={failure.error} />
  if (!sides || sides.original === sides.modified) return <WithoutText file={file} sameText={sides !== undefined} />
  return (
    <Suspense fallback={<Loading />}>
      <DiffEditor path={file.path} sides={sides} />
    </Suspense>
  )
}

/** A read-only view of a stored change. */
export const FileChange = ({ file }: { file: FileDiff }) => (
  <StoredChange key={JSON.stringify([file.before, file.after])} file={file} />
)
