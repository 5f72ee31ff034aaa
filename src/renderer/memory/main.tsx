import '../ui/tokens.css'
import '../ui/base.css'
import './memory.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { setLanguage, t } from '@shared/i18n'
import { noticeStored } from '../state/stored'
import { Boundary } from '../ui/Boundary'
import { pageLanguage } from '../ui/locale'
import { MemoryWindow } from './MemoryWindow'

await setLanguage(pageLanguage)
document.title = t('do.memory')
window.outrigger.listen(noticeStored)

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Boundary>
        <MemoryWindow />
      </Boundary>
    </StrictMode>,
  )
}
