import { lazy, Suspense, useEffect, useState } from 'react'
import { t } from '@shared/i18n'
import type { Outcome } from '@shared/ipc'
import type { FileDiff, PathState } from '@shared/views'
import { Callout } from '../ui/Callout'
import { Loading } from '../ui/Spinner'

const DiffEditor = lazy(() => import('./DiffEditor'))

type Side = Outcome<string | undefined>

function textOf(state: PathState): Promise<Side> {
  if (state.kind === 'file')
    return window.outrigger.request('stored.text', { hash: state.hash, encoding: state.encoding })
  return Promise.resolve({ ok: true, value: state.kind === 'absent' ? '' : undefined })
}

function describe(state: PathState): string {
  if (state.kind === 'file') return t('ui.state.file', { count: state.size, size: state.size.toLocaleString() })
  return state.kind === 'link' ? t('ui.state.link', { target: state.target }) : t(`ui.state.${state.kind}`)
}

export function FileChange({ file }: { file: FileDiff }) {
  const [sides, setSides] = useState<[Side, Side]>()
  useEffect(() => {
    void Promise.all([textOf(file.before), textOf(file.after)]).then(setSides)
  }, [file])

  if (!sides) return <Loading />
  const [before, after] = sides
  if (!before.ok) return <Callout level="error" text={before.error} />
  if (!after.ok) return <Callout level="error" text={after.error} />
  if (before.value === undefined || after.value === undefined || before.value === after.value) {
    return (
      <div className="centered">
        <p>{t('ui.state.change', { before: describe(file.before), after: describe(file.after) })}</p>
        <p className="muted">
          {t(before.value === after.value && before.value !== undefined ? 'ui.review.sameText' : 'ui.review.noText')}
        </p>
      </div>
    )
  }
  return (
    <Suspense fallback={<Loading />}>
      <DiffEditor path={file.path} before={before.value} after={after.value} />
    </Suspense>
  )
}
