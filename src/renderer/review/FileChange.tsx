import { lazy, Suspense, useEffect, useMemo, useState } from 'react'
import type { Outcome } from '@shared/ipc'
import type { FileDiff, PathState } from '@shared/views'
import { Failure } from '../ui/Callout'
import { Loading } from '../ui/Spinner'
import { WithoutText } from './WithoutText'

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

/** A change as it is stored, to look at only. */
export const FileChange = ({ file }: { file: FileDiff }) => (
  <StoredChange key={JSON.stringify([file.before, file.after])} file={file} />
)
