import { Component, StrictMode, type ReactNode } from 'react'
import { createRoot } from 'react-dom/client'
import { phrase, t } from '@shared/i18n'
import { Button } from './Button'
import { Callout } from './Callout'

/** Keeps a view that cannot be drawn from blanking the window. React offers this only to classes. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError = () => ({ failed: true })

  override render() {
    if (!this.state.failed) return this.props.children
    return (
      <div className="centered">
        <Callout level="error" text={phrase('ui.viewFailed')}>
          <Button onClick={() => location.reload()}>{t('ui.reload')}</Button>
        </Callout>
      </div>
    )
  }
}

export function mount(page: ReactNode): void {
  const root = document.getElementById('root')
  if (root) createRoot(root).render(<StrictMode>{page}</StrictMode>)
}
