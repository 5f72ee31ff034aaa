import '../ui/tokens.css'
import '../ui/base.css'
import './memory.css'
import { setLanguage, t } from '@shared/i18n'
import { bumpStoredVersion } from '../state/requests'
import { pageLanguage } from '../ui/format'
import { ErrorBoundary, mount } from '../ui/page'
import { MemoryWindow } from './MemoryWindow'

await setLanguage(pageLanguage)
document.title = t('do.memory')
window.outrigger.listen(bumpStoredVersion)

mount(
  <ErrorBoundary>
    <MemoryWindow />
  </ErrorBoundary>,
)
