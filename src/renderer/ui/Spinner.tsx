import { LoaderCircle } from 'lucide-react'
import { t } from '@shared/i18n'

export const Spinner = ({ label }: { label?: string }) =>
  label ? (
    <LoaderCircle className="spinner" role="img" aria-label={label} />
  ) : (
    <LoaderCircle className="spinner" aria-hidden />
  )

export const Loading = () => (
  <div className="centered">
    <Spinner label={t('ui.loading')} />
  </div>
)
