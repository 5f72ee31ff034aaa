import './shell.css'
import { lazy, Suspense } from 'react'
import { t } from '@shared/i18n'
import { connect, useApp } from '../state/app'
import { useLayout, useOverlays } from '../state/layout'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { ErrorBoundary } from '../ui/page'
import { Loading } from '../ui/Spinner'
import { Logo, Welcome } from '../welcome/Welcome'
import { ConversationDialogs } from './ConversationDialogs'
// The palette is not lazy, because what is typed while it loads would go to the composer.
import { Palette } from './Palette'
import { useShortcuts } from './shortcuts'
import { Workbench } from './Workbench'

const CommitDialog = lazy(() => import('../git/CommitDialog'))
const DoctorDialog = lazy(() => import('../doctor/DoctorDialog'))
const SettingsDialog = lazy(() => import('../settings/SettingsDialog'))
const TrustDialog = lazy(() => import('../trust/TrustDialog'))

export function App() {
  const overview = useApp((state) => state.overview)
  const failure = useApp((state) => state.failure)
  const settingsOpen = useLayout((state) => state.settingsOpen)
  const trustOpen = useLayout((state) => state.trustOpen)
  const paletteOpen = useOverlays((state) => state.palette)
  const doctorOpen = useOverlays((state) => state.doctor)
  const committing = useOverlays((state) => state.committing)
  useShortcuts()

  const doctor = (
    <Suspense>
      {doctorOpen && (
        <DoctorDialog projectId={overview?.project?.id} onClose={() => useOverlays.setState({ doctor: false })} />
      )}
    </Suspense>
  )

  if (failure) {
    return (
      <main className="centered">
        <Logo />
        <h1>{t('ui.startFailed')}</h1>
        <Failure error={failure} />
        <Button onClick={() => void connect()}>{t('ui.retry')}</Button>
        {doctor}
      </main>
    )
  }
  if (!overview) return <Loading />
  return (
    <ErrorBoundary>
      {overview.project ? (
        <Workbench overview={overview} project={overview.project} />
      ) : (
        <Welcome overview={overview} />
      )}
      <ConversationDialogs />
      {doctor}
      <Suspense>
        {committing && overview.project && <CommitDialog projectId={overview.project.id} {...committing} />}
      </Suspense>
      {paletteOpen && <Palette overview={overview} />}
      <Suspense>{settingsOpen && <SettingsDialog overview={overview} />}</Suspense>
      <Suspense>
        {trustOpen && overview.project && (
          <TrustDialog key={overview.project.id} project={overview.project} view={overview.settings} />
        )}
      </Suspense>
    </ErrorBoundary>
  )
}
